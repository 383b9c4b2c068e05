#include "runtime/channel.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

namespace warpbook::runtime {
namespace {

struct alignas(cmsghdr) Control {
  std::array<char, CMSG_SPACE(sizeof(int))> bytes{};
};

msghdr make_message(iovec& data, Control* control) {
  msghdr message{};
  message.msg_iov = &data;
  message.msg_iovlen = 1;
  message.msg_control = control;
  message.msg_controllen = control != nullptr ? sizeof *control : 0;
  return message;
}

}  // namespace

Descriptor::~Descriptor() {
  if (valid()) close(number_);
}

bool send_all(int socket, std::span<const std::byte> bytes, int descriptor) {
  while (!bytes.empty()) {
    iovec data{const_cast<std::byte*>(bytes.data()), bytes.size()};
    Control control;
    const msghdr message = make_message(data, descriptor >= 0 ? &control : nullptr);
    if (cmsghdr* header = CMSG_FIRSTHDR(&message)) {
      header->cmsg_len = CMSG_LEN(sizeof descriptor);
      header->cmsg_level = SOL_SOCKET;
      header->cmsg_type = SCM_RIGHTS;
      std::memcpy(CMSG_DATA(header), &descriptor, sizeof descriptor);
    }
    const ssize_t sent = sendmsg(socket, &message, MSG_NOSIGNAL);
    if (sent < 0 && errno == EINTR) continue;
    if (sent <= 0) return false;
    bytes = bytes.subspan(static_cast<std::size_t>(sent));
    descriptor = -1;
  }
  return true;
}

bool receive_all(int socket, std::span<std::byte> bytes, Descriptor* descriptor) {
  while (!bytes.empty()) {
    iovec data{bytes.data(), bytes.size()};
    Control control;
    msghdr message = make_message(data, descriptor != nullptr ? &control : nullptr);
    const ssize_t received = recvmsg(socket, &message, MSG_CMSG_CLOEXEC);
    if (received < 0 && errno == EINTR) continue;
    if (received <= 0) return false;
    if (const cmsghdr* header = CMSG_FIRSTHDR(&message); header != nullptr && descriptor != nullptr) {
      int number = -1;
      std::memcpy(&number, CMSG_DATA(header), sizeof number);
      *descriptor = Descriptor(number);
    }
    bytes = bytes.subspan(static_cast<std::size_t>(received));
  }
  return true;
}

}  // namespace warpbook::runtime
