#pragma once

#include <string>

#include "torchenum/client.h"

namespace torchenum::test {

// These write NAME.crt and NAME.key in ScratchDir().

void MakeAuthority(const std::string& name);

// A certificate for 127.0.0.1 that serves for a server or a client.
void MakeCertificate(const std::string& name, const std::string& authority, int days = 1);

// A client that trusts `authority`, and presents `identity` unless that is empty.
Client TlsClient(const std::string& address, const std::string& authority,
                 const std::string& identity = "");

}  // namespace torchenum::test
