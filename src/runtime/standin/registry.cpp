// Before main, nvcc's generated code registers each module, kernel and variable.
#include "runtime/standin/registry.hpp"

#include <cstring>
#include <deque>
#include <map>
#include <mutex>

namespace warpbook::runtime::standin {
namespace {

/// Sent when it is first needed: a library's header may bring megabytes of PTX that the program never runs.
struct Module {
  std::string_view fat_binary;
  std::uint64_t handle = 0;

  std::uint64_t loaded() {
    if (handle == 0) handle = ask(Call::load_module, {}, fat_binary).results[0];
    return handle;
  }
};

struct Symbol {
  Module* module;
  const char* name;
};

struct Registry {
  std::mutex mutex;
  std::deque<Module> modules;
  std::map<const void*, Symbol> kernel_symbols;
  std::map<const void*, Symbol> variable_symbols;
  std::map<const void*, KernelInfo> kernels;
};

Registry& registry() {
  static Registry& instance = *new Registry;  // Never destroyed: the program's destructors may still launch.
  return instance;
}

struct Wrapper {
  int magic;
  int version;
  const char* fat_binary;
};

}  // namespace

std::string KernelInfo::pack(void* const* arguments) const {
  std::string packed(parameters.empty() ? 0 : parameters.back().offset + parameters.back().size, '\0');
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    std::memcpy(&packed[parameters[i].offset], arguments[i], parameters[i].size);
  }
  return packed;
}

const KernelInfo& kernel_info(const void* function, Caller caller) {
  const std::scoped_lock lock(registry().mutex);
  KernelInfo& info = registry().kernels[function];
  const auto symbol = registry().kernel_symbols.find(function);
  if (info.handle != 0 || symbol == registry().kernel_symbols.end()) return info;
  const Response response = ask(Call::find_kernel, {symbol->second.module->loaded()}, symbol->second.name, caller);
  info.handle = response.results[0];
  info.parameters.resize(response.payload.size() / sizeof(KernelInfo::Parameter));
  response.payload.copy(reinterpret_cast<char*>(info.parameters.data()), response.payload.size());
  return info;
}

std::optional<VariableInfo> variable_info(const void* symbol, Caller caller) {
  const std::scoped_lock lock(registry().mutex);
  const auto found = registry().variable_symbols.find(symbol);
  if (found == registry().variable_symbols.end()) {
    refuse(cudaErrorInvalidSymbol,
           "its symbol is no __device__ or __constant__ variable: pass the variable itself, without & or quotes",
           caller);
    return std::nullopt;
  }
  const Response response = ask(Call::find_variable, {found->second.module->loaded()}, found->second.name, caller);
  if (response.status != cudaSuccess) return std::nullopt;
  return VariableInfo{response.results[0], response.results[1]};
}

// NOLINTBEGIN(bugprone-reserved-identifier): these names are nvcc's.
extern "C" {

void** __cudaRegisterFatBinary(void* wrapper) {
  constexpr std::size_t kHeaderBytes = 16;
  const char* start = static_cast<const Wrapper*>(wrapper)->fat_binary;
  std::uint64_t content_bytes = 0;
  std::memcpy(&content_bytes, start + kHeaderBytes - sizeof content_bytes, sizeof content_bytes);
  return reinterpret_cast<void**>(&registry().modules.emplace_back(Module{{start, kHeaderBytes + content_bytes}}));
}

void __cudaRegisterFatBinaryEnd(void** /*module*/) {}
void __cudaUnregisterFatBinary(void** /*module*/) {}
char __cudaInitModule(void** /*module*/) { return 1; }

void __cudaRegisterFunction(void** module, const char* stub, char* /*device_function*/, const char* name,
                            int /*thread_limit*/, uint3* /*thread*/, uint3* /*block*/, dim3* /*block_size*/,
                            dim3* /*grid_size*/, int* /*warp_size*/) {
  registry().kernel_symbols[stub] = {reinterpret_cast<Module*>(module), name};
}

void __cudaRegisterVar(void** module, char* shadow, char* /*device_address*/, const char* name, int /*is_extern*/,
                       std::size_t /*size*/, int /*is_constant*/, int /*is_global*/) {
  registry().variable_symbols[shadow] = {reinterpret_cast<Module*>(module), name};
}

void __cudaRegisterManagedVar(void** module, void** pointer, char* /*device_address*/, const char* name,
                              int /*is_extern*/, std::size_t /*size*/, int /*is_constant*/, int /*is_global*/) {
  auto* owner = reinterpret_cast<Module*>(module);
  const Response response = ask(Call::find_variable, {owner->loaded()}, name);
  map_shared(response, response.results[1]);
  response.into(pointer);
  registry().variable_symbols[*pointer] = {owner, name};
}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier)

}  // namespace warpbook::runtime::standin
