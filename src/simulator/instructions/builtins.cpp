// The functions that a GPU's driver links into a kernel: printf, assert, malloc and free.
#include <cstdio>
#include <cstring>

#include "simulator/addressing.hpp"
#include "simulator/block.hpp"
#include "simulator/instructions/families.hpp"

namespace warpbook::simulator {
namespace {

constexpr std::size_t kMaxStringBytes = 1U << 16;
constexpr std::size_t kMaxFieldBytes = 4096;

std::string read_string(const Warp& warp, unsigned lane, Address address) {
  if (address == 0) return "(null)";
  std::string text;
  while (text.size() < kMaxStringBytes) {
    const std::byte* byte = peek(warp, lane, address++, 1);
    if (byte == nullptr || *byte == std::byte{0}) break;
    text += static_cast<char>(*byte);
  }
  return text;
}

/// One thread's printf. As in CUDA, each conversion goes to the host's own formatter.
class Formatter {
 public:
  Formatter(const Warp& warp, unsigned lane, Address arguments) : warp_(warp), lane_(lane), next_(arguments) {}

  std::string format(const std::string& pattern) {
    for (std::size_t at = 0; at < pattern.size(); ++at) {
      const std::size_t end =
          pattern[at] == '%' ? pattern.find_first_not_of("-+ #0123456789.*hlLjzt", at + 1) : std::string::npos;
      if (end == std::string::npos) {
        text_ += pattern[at];
      } else {
        convert(pattern.substr(at, end - at), pattern[end]);
        at = end;
      }
    }
    return text_;
  }
  [[nodiscard]] u32 arguments_used() const { return used_; }

 private:
  template <class T>
  T argument() {
    T value{};
    next_ = ptx::align_up(next_, sizeof value);
    if (const std::byte* bytes = peek(warp_, lane_, next_, sizeof value)) std::memcpy(&value, bytes, sizeof value);
    next_ += sizeof value;
    ++used_;
    return value;
  }

  template <class T>
  void append(const std::string& specification, T value) {
    std::array<char, kMaxFieldBytes> field{};
    const int length = std::snprintf(field.data(), field.size(), specification.c_str(), value);
    text_.append(field.data(), std::min(static_cast<std::size_t>(std::max(length, 0)), field.size() - 1));
  }

  void convert(const std::string& written, char conversion) {
    const bool wide = written.find_first_of("ljzt") != std::string::npos;
    const bool is_integer = std::string_view("diouxX").find(conversion) != std::string_view::npos;
    std::string flags;
    for (const char c : written) {
      if (c == '*') {
        flags += std::to_string(argument<s32>());
      } else if (std::string_view("hlLjzt").find(c) == std::string_view::npos || (c == 'h' && is_integer && !wide)) {
        flags += c;
      }
    }
    if (conversion == '%') {
      text_ += '%';
    } else if (is_integer && wide) {
      append(flags + "ll" + conversion, argument<long long>());
    } else if (is_integer || conversion == 'c') {
      append(flags + conversion, argument<int>());
    } else if (std::string_view("eEfFgGaA").find(conversion) != std::string_view::npos) {
      append(flags + conversion, argument<double>());
    } else if (conversion == 's') {
      append(flags + 's', read_string(warp_, lane_, argument<Address>()).c_str());
    } else if (conversion == 'p') {
      append(flags + 'p', std::bit_cast<void*>(argument<Address>()));
    } else {
      text_ += written + conversion;
    }
  }

  const Warp& warp_;
  unsigned lane_;
  Address next_;
  u32 used_ = 0;
  std::string text_;
};

void print(const Context& context, const Op& op, LaneMask lanes) {
  const Warp& warp = *context.warp;
  warp.block().take_turn();
  for (const unsigned lane : EachLane{lanes}) {
    Formatter formatter(warp, lane, context.get(op.sources[1], lane));
    warp.block().grid().print(formatter.format(read_string(warp, lane, context.get(op.sources[0], lane))));
    context.set(op.results[0], lane, formatter.arguments_used());
  }
}

void fail_assertion(const Context& context, const Op& op, LaneMask lanes) {
  const unsigned lane = first_lane(lanes);
  Stop stop = context.warp->stop(Stop::Reason::assertion, op, lane);
  stop.text = read_string(*context.warp, lane, context.get(op.sources[0], lane));
  throw std::move(stop);
}

void allocate(const Context& context, const Op& op, LaneMask lanes) {
  Block& block = context.warp->block();
  block.take_turn();
  for (const unsigned lane : EachLane{lanes}) {
    const Region* region = block.grid().memory().allocate(context.get(op.sources[0], lane), Region::Origin::heap);
    context.set(op.results[0], lane, region != nullptr ? region->base : 0);
  }
}

void release(const Context& context, const Op& op, LaneMask lanes) {
  Block& block = context.warp->block();
  block.take_turn();
  for (const unsigned lane : EachLane{lanes}) {
    const Address address = context.get(op.sources[0], lane);
    if (address == 0) continue;
    Region* region = block.grid().memory().near(address);
    if (region == nullptr || region->freed || region->base != address || region->origin != Region::Origin::heap) {
      throw context.warp->stop(Stop::Reason::bad_free, op, lane);
    }
    block.grid().free_after_launch(*region);
  }
}

}  // namespace

void lower_builtin_call(Emitter& e, const std::string& name) {
  // The result comes first among the arguments, then the parameters.
  const auto pointer = [&](u32 position) { return load_argument(e, 8 * position, Type::u64); };
  const auto call = [&](Handler handler, std::vector<Slot> sources, std::vector<Slot> results = {}) {
    e.emit({.handler = handler, .results = results, .sources = std::move(sources), .flow = Flow::controls});
    if (!results.empty()) store_argument(e, 0, results[0]);
  };
  if (name == "vprintf") return call(print, {pointer(1), pointer(2)}, {e.scratch(Width::narrow)});
  if (name == "malloc") return call(allocate, {pointer(1)}, {e.scratch(Width::wide)});
  if (name == "free") return call(release, {pointer(0)});
  if (name == "__assertfail") return call(fail_assertion, {pointer(0)});
  throw Unsupported("the device function `" + name + "`");
}

}  // namespace warpbook::simulator
