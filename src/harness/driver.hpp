// The part of a lab that is linked with the student's file, and calls it.
#pragma once

#include <functional>
#include <map>

#include "harness/case.hpp"

namespace warpbook::harness {

/// A case with its arrays where the lab's function expects them.
class Arguments {
 public:
  /// Runs one step, and may time it.
  using StepRunner = std::function<void(const char* name, const std::function<void()>& call)>;

  explicit Arguments(Case& lab_case);
  Arguments(const Arguments&) = delete;
  Arguments& operator=(const Arguments&) = delete;
  ~Arguments();

  [[nodiscard]] int size(const std::string& name) const { return static_cast<int>(case_.size(name)); }
  [[nodiscard]] unsigned long long seed() const { return static_cast<unsigned long long>(case_.size("seed")); }
  template <class T>
  [[nodiscard]] T* pointer(const std::string& name) const {
    return static_cast<T*>(pointers_.at(name));
  }

  /// Each call of the student's code is a step, which budgets and timings can name.
  void step(const char* name, const std::function<void()>& call) const;
  void run_steps_with(StepRunner runner) { runner_ = std::move(runner); }

  /// Copies the arrays back into the case. Throws if something was written just outside one.
  void collect();

 private:
  Case& case_;
  std::map<std::string, void*> pointers_;
  StepRunner runner_;
};

/// Each lab's driver defines this.
void drive(const Arguments& arguments);

}  // namespace warpbook::harness
