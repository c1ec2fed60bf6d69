#pragma once

#include <string_view>

#include "namenode/driver/method.h"

namespace sengi::namenode {

inline constexpr std::string_view kAdminProtocol = "sengi.AdminProtocol";

const Method* FindAdminMethod(std::string_view name);

}  // namespace sengi::namenode
