#include <sys/resource.h>

#include <cstdlib>
#include <string_view>

#include "gtest/gtest.h"
#include "tests/stress/stress.h"

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  torchenum::test::short_form = argc > 1 && std::string_view(argv[1]) == "--short";
  // Otherwise a line for each dropped connection buries the figures.
  setenv("GRPC_VERBOSITY", "ERROR", 0);
  // Servers inherit this, and both ends need a descriptor for each of thousands of connections.
  rlimit descriptors{};
  getrlimit(RLIMIT_NOFILE, &descriptors);
  descriptors.rlim_cur = descriptors.rlim_max;
  setrlimit(RLIMIT_NOFILE, &descriptors);
  return RUN_ALL_TESTS();
}
