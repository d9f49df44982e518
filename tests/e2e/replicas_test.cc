#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <thread>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"
#include "tests/support/sockets.h"
#include "tests/support/test_server.h"

namespace torchenum::test {
namespace {

using namespace std::string_literals;  // NOLINT(google-build-using-namespace)

// A DNS server on loopback. Every name has the addresses 127.0.0.1 to 127.0.0.`replicas`.
class FakeDns {
 public:
  FakeDns() : descriptor_(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0)) {
    sockaddr_in self{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof self;
    EXPECT_EQ(bind(descriptor_, reinterpret_cast<sockaddr*>(&self), size), 0);
    getsockname(descriptor_, reinterpret_cast<sockaddr*>(&self), &size);
    port = ntohs(self.sin_port);
    thread_ = std::thread([this] {
      while (AnswerOne()) {
      }
    });
  }
  ~FakeDns() {
    shutdown(descriptor_, SHUT_RDWR);
    thread_.join();
    close(descriptor_);
  }

  int port = 0;
  std::atomic<char> replicas = 1;

 private:
  bool AnswerOne() {
    std::string packet(512, '\0');
    sockaddr peer{};
    socklen_t size = sizeof peer;
    if (recvfrom(descriptor_, packet.data(), packet.size(), 0, &peer, &size) <= 0) return false;
    const size_t name_end = packet.find('\0', 12);
    packet.resize(name_end + 5);  // The header and the question.
    const char answers = packet[name_end + 2] == 1 ? replicas.load() : '\0';  // Type A only.
    packet.replace(2, 10, "\x81\x80\0\1\0"s + answers + "\0\0\0\0"s);
    for (char last = 1; last <= answers; ++last) {
      packet += "\xc0\x0c\0\1\0\1\0\0\0\0\0\4\x7f\0\0"s + last;
    }
    return sendto(descriptor_, packet.data(), packet.size(), 0, &peer, size) > 0;
  }

  int descriptor_;
  std::thread thread_;
};

TEST(Replicas, TheClientFindsANewOneAndOutlivesTheOld) {
  const std::string flags = "--connection-age 1 --metrics-listen 127.0.0.1:0";
  FakeDns dns;
  TestServer first(flags);
  const int port = PortOf(first.address());
  const Client client(
      Connect({absl::StrCat("dns://127.0.0.1:", dns.port, "/replicas.test:", port)}));
  EXPECT_TRUE(client.LookupByValue("dtype", 15).ok());

  const TestServer second(flags, absl::StrCat("127.0.0.2:", port));
  dns.replicas = 2;
  const auto calls = [](const TestServer& server) {
    return Sum(server.Metrics(), "torchenum_calls_total");
  };
  const auto call_until = [&](const TestServer& server, double count) {
    return Eventually([&] {
      EXPECT_TRUE(client.LookupByValue("dtype", 15).ok());
      return calls(server) >= count;
    });
  };
  EXPECT_TRUE(call_until(second, 5));
  EXPECT_TRUE(call_until(first, calls(first) + 5));

  first.Stop(SIGKILL);
  EXPECT_TRUE(call_until(second, calls(second) + 20));
}

}  // namespace
}  // namespace torchenum::test
