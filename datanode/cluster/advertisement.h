#pragma once

#include <cstdint>
#include <string>

#include "datanode/settings.h"

namespace sengi::datanode {

// Where clients are to find this DataNode.
struct Advertisement {
  std::string ip_address;  // Empty for the address from which the NameNode is called.
  std::string host_name;
  uint16_t transfer_port = 0;
  uint16_t ipc_port = 0;
  std::string rack;
  uint16_t http_port = 0;

  // `transfer` and `ipc` are the numeric addresses that are being listened on.
  static Result<Advertisement> For(const Settings& settings, const HostPort& transfer, const HostPort& ipc);
};

}  // namespace sengi::datanode
