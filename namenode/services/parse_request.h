#pragma once

#include <string_view>

#include "base/result.h"

namespace sengi::namenode {

template <class Request>
Result<Request> ParseRequest(std::string_view bytes) {
  Request request;
  if (!request.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
    return Fail(Errc::kIllegalArgument, "The request is malformed");
  }
  return request;
}

}  // namespace sengi::namenode
