#pragma once

#include <string_view>

#include "web/http/message.h"
#include "web/monitoring/monitor.h"

// A daemon's status, in the forms that its readers want.
namespace sengi::web {

Response PrometheusReport(const Monitor& monitor, const server::Status& status);

// Apache's /jmx. `pattern` selects beans, as in "Hadoop:service=NameNode,name=FSName*", and may end in "::ATTRIBUTE".
Response JmxReport(const Monitor& monitor, const server::Status& status, std::string_view pattern);

// What the built-in page shows.
Response OverviewReport(const Monitor& monitor, const server::Status& status);

}  // namespace sengi::web
