#pragma once

#include <string>
#include <string_view>

#include "namenode/driver/txn.h"

namespace sengi::namenode {

// A row of the table of calls: its operation, and what the driver must do around it.
struct Method {
  using Runner = Result<> (*)(const Method&, Txn&, std::string_view request, std::string& response);

  std::string_view name;
  Runner run = nullptr;
  // For a call that safe mode refuses, what follows "Cannot " in its error, up to the path.
  std::string_view change{};
  bool is_at_most_once = false;  // A repetition gets the first answer.
  bool is_for_superuser = false;

  // `path` is for the error.
  [[nodiscard]] Result<> Admit(const Txn& txn, std::string_view path) const;
};

Result<> RequireSuperuser(const Caller& caller, std::string_view operation);

namespace detail {

template <class Request>
std::string_view PathIn(const Request& request) {
  if constexpr (requires { request.src(); }) return request.src();
  if constexpr (requires { request.path(); }) return request.path();
  if constexpr (requires { request.trg(); }) return request.trg();
  if constexpr (requires { request.link(); }) return request.link();
  return {};
}

template <class Request, class Response>
Result<> Call(Result<> (*operation)(Txn&, const Request&, Response&), const Method& method, Txn& txn,
              std::string_view request_bytes, std::string& response_bytes) {
  // Messages keep their memory when cleared, and only the loop thread comes here.
  static auto& request = *new Request();
  static auto& response = *new Response();
  if (!request.ParseFromArray(request_bytes.data(), static_cast<int>(request_bytes.size()))) {
    return Fail(Errc::kIllegalArgument, "The request of {} is malformed", method.name);
  }
  txn.source = PathIn(request);
  if constexpr (requires { request.dst(); }) txn.destination = request.dst();
  BOOST_OUTCOME_TRY(method.Admit(txn, txn.source));
  response.Clear();
  BOOST_OUTCOME_TRY(operation(txn, request, response));
  response.SerializePartialToString(&response_bytes);
  return Ok();
}

}  // namespace detail

// Makes a Runner of a function Result<>(Txn&, const Request&, Response&).
template <auto kOperation>
Result<> Run(const Method& method, Txn& txn, std::string_view request, std::string& response) {
  return detail::Call(kOperation, method, txn, request, response);
}

}  // namespace sengi::namenode
