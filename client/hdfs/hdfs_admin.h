#pragma once

#include <memory>
#include <vector>

#include "base/address.h"
#include "client/admin.h"

namespace sengi::client {

struct Session;

std::unique_ptr<Admin> MakeHdfsAdmin(std::shared_ptr<Session> session, const std::vector<HostPort>& namenodes);

}  // namespace sengi::client
