#include <iostream>

#include "torchenum/client.h"

int main(int argc, char** argv) {
  const torchenum::Client client(torchenum::Connect({argc > 1 ? argv[1] : "localhost:50051"}));
  const auto reply = client.LookupByValue("ScalarType", 15);
  std::cout << (reply.ok() ? reply->constant().name() : reply.status().ToString()) << '\n';
  return reply.ok() ? 0 : 1;
}
