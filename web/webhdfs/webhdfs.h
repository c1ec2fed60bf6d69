#pragma once

#include <string_view>

#include "web/http/message.h"
#include "web/webhdfs/users.h"

namespace sengi::web {

inline constexpr std::string_view kWebHdfsPrefix = "/webhdfs/v1";

// Answers a request whose path is at or below the prefix. Clients expect a NameNode to redirect whatever moves data,
// and a DataNode to serve it.
Response ServeWebHdfs(const Request& request, Users& users, bool redirects);

}  // namespace sengi::web
