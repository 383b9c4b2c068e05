// A case file is a few lines of text followed by the bytes of its buffers. It never outlives one check.
#include "harness/case.hpp"

#include <algorithm>
#include <fstream>
#include <iomanip>
#include <stdexcept>
#include <utility>

namespace warpbook::harness {
namespace {

namespace fs = std::filesystem;

bool travels(const Buffer& buffer) { return buffer.address == 0; }

void write_bytes(const Case& lab_case, std::ofstream& file, const fs::path& path) {
  for (const Buffer& buffer : lab_case.buffers) {
    if (travels(buffer)) file.write(reinterpret_cast<const char*>(buffer.bytes.data()), std::ssize(buffer.bytes));
  }
  if (!file.flush()) throw std::runtime_error("cannot write " + path.string());
}

bool read_bytes(Case& lab_case, std::ifstream& file) {
  for (Buffer& buffer : lab_case.buffers) {
    if (travels(buffer)) file.read(reinterpret_cast<char*>(buffer.bytes.data()), std::ssize(buffer.bytes));
  }
  return file.good() && file.peek() == std::ifstream::traits_type::eof();
}

}  // namespace

std::int64_t Case::size(const std::string& name) const {
  const std::int64_t* found = find_size(sizes, name);
  if (found == nullptr) throw std::out_of_range("the case has no size `" + name + "`");
  return *found;
}

const Buffer& Case::buffer(std::string_view name) const {
  const auto found = std::ranges::find(buffers, name, &Buffer::name);
  if (found == buffers.end()) throw std::out_of_range("the case has no buffer `" + std::string(name) + "`");
  return *found;
}

Buffer& Case::buffer(std::string_view name) { return const_cast<Buffer&>(std::as_const(*this).buffer(name)); }

void write_case(const Case& lab_case, const fs::path& path) {
  std::ofstream file(path, std::ios::binary);
  file << lab_case.sizes.size() << ' ' << lab_case.buffers.size() << '\n';
  for (const auto& [name, value] : lab_case.sizes) file << std::quoted(name) << ' ' << value << '\n';
  for (const Buffer& buffer : lab_case.buffers) {
    file << std::quoted(buffer.name) << ' ' << (buffer.place == Buffer::Place::host) << ' ' << buffer.address << ' '
         << (travels(buffer) ? buffer.bytes.size() : 0) << '\n';
  }
  write_bytes(lab_case, file, path);
}

Case read_case(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::size_t size_count = 0;
  std::size_t buffer_count = 0;
  file >> size_count >> buffer_count;
  Case lab_case;
  for (std::string name; lab_case.sizes.size() < size_count && file >> std::quoted(name);) {
    file >> lab_case.sizes.emplace_back(name, 0).second;
  }
  for (std::string name; lab_case.buffers.size() < buffer_count && file >> std::quoted(name);) {
    bool on_host = false;
    std::size_t length = 0;
    Buffer& buffer = lab_case.buffers.emplace_back(Buffer{.name = name});
    file >> on_host >> buffer.address >> length;
    buffer.place = on_host ? Buffer::Place::host : Buffer::Place::device;
    buffer.bytes.resize(length);
  }
  file.ignore();
  if (!read_bytes(lab_case, file)) throw std::runtime_error("cannot read the case in " + path.string());
  return lab_case;
}

void write_results(const Case& lab_case, const fs::path& path) {
  std::ofstream file(path, std::ios::binary);
  write_bytes(lab_case, file, path);
}

bool read_results(Case& lab_case, const fs::path& path) {
  if (!fs::is_regular_file(fs::symlink_status(path))) return false;
  std::ifstream file(path, std::ios::binary);
  return read_bytes(lab_case, file);
}

}  // namespace warpbook::harness
