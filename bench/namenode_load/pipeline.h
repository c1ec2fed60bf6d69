#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include "wire/rpc_connection.h"

namespace sengi::bench {

// One connection to a NameNode, Sengi's or Apache's, that keeps many calls in flight and does little else.
class Pipeline {
 public:
  struct Calls {
    std::string_view method;
    size_t count = 0;
    size_t depth = 32;
    double per_second = 0;  // 0 for as fast as they are answered.
    std::function<const wire::Message&(size_t index)> request;
    std::function<void(size_t index, std::string_view response)> on_response{};
  };

  static Result<Pipeline> Connect(const HostPort& namenode);

  // Returns each call's latency in microseconds, from when it was due. Any error from the server ends the run.
  Result<std::vector<float>> Run(const Calls& calls);

 private:
  explicit Pipeline(wire::Socket socket) : socket_(std::move(socket)) {}

  wire::Socket socket_;
  std::string client_id_ = wire::NewClientId();
  int32_t next_call_id_ = 0;
};

}  // namespace sengi::bench
