#include <future>

#include "base/clock.h"
#include "bench/namenode_load/pipeline.h"
#include "bench/namenode_load/workloads.h"
#include "wire/proto/namespace.pb.h"

namespace sengi::bench {
namespace {

constexpr size_t kConnections = 4;
constexpr size_t kEntriesPerFolder = 1000;
constexpr const char* kClientName = "namenode_load";

// One connection's share of the calls.
class Share {
 public:
  Share(Pipeline pipeline, const CallLoad& load, size_t number)
      : pipeline_(std::move(pipeline)), load_(load), count_(load.count / kConnections), number_(number) {}

  Result<std::vector<float>> Run() {
    if (load_.operation == "mkdir") {
      wire::MkdirsRequestProto request;
      request.mutable_masked()->set_perm(0755);
      request.set_createparent(true);
      return Each<wire::MkdirsResponseProto>("mkdirs", request, "d", &wire::MkdirsResponseProto::result);
    }
    if (load_.operation == "stat") {
      wire::GetFileInfoRequestProto request;
      return Each<wire::GetFileInfoResponseProto>("getFileInfo", request, "d", &wire::GetFileInfoResponseProto::has_fs);
    }
    if (load_.operation == "rename") {
      wire::RenameRequestProto request;
      return Each<wire::RenameResponseProto>("rename", request, "d", &wire::RenameResponseProto::result);
    }
    if (load_.operation == "delete") {
      wire::DeleteRequestProto request;
      request.set_recursive(true);
      return Each<wire::DeleteResponseProto>("delete", request, "r", &wire::DeleteResponseProto::result);
    }
    if (load_.operation == "list") return List();
    if (load_.operation == "create") return Create();
    return Fail(Errc::kInvalidArgument, "There is no operation {}", load_.operation);
  }

 private:
  void SetPath(std::string& path, size_t index, std::string_view prefix) const {
    path.clear();
    fmt::format_to(std::back_inserter(path), "{}/{}-{}/{}{}", load_.folder, number_, index / kEntriesPerFolder, prefix,
                   index);
  }

  template <class Response, class Request>
  Result<std::vector<float>> Each(std::string_view method, Request& request, std::string_view prefix,
                                  bool (Response::*is_right)() const) {
    Response response;
    size_t wrong = 0;
    auto latencies = pipeline_.Run({.method = method,
                                    .count = count_,
                                    .per_second = load_.per_second / kConnections,
                                    .request = [&](size_t index) -> const wire::Message& {
                                      SetPath(*request.mutable_src(), index, prefix);
                                      if constexpr (requires { request.dst(); })
                                        SetPath(*request.mutable_dst(), index, "r");
                                      return request;
                                    },
                                    .on_response =
                                        [&](size_t, std::string_view bytes) {
                                          const bool parsed =
                                              response.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
                                          wrong += parsed && (response.*is_right)() ? 0 : 1;
                                        }});
    if (wrong > 0) return Fail(Errc::kIo, "{} answers to {} were wrong", wrong, method);
    return latencies;
  }

  // A file counts once it is closed.
  Result<std::vector<float>> Create() {
    wire::CreateRequestProto create = CreateRequest(1);
    wire::CompleteRequestProto complete = CompleteRequest();
    BOOST_OUTCOME_TRY(auto latencies,
                      Each<wire::CreateResponseProto>("create", create, "f", &wire::CreateResponseProto::has_fs));
    BOOST_OUTCOME_TRY(
        Each<wire::CompleteResponseProto>("complete", complete, "f", &wire::CompleteResponseProto::result));
    return latencies;
  }

  // Parsing a listing would take longer than serving it, so only the last is parsed, and the others must be as long.
  Result<std::vector<float>> List() {
    wire::GetListingRequestProto request;
    request.set_src(fmt::format("{}/{}-0", load_.folder, number_));
    request.set_startafter("");
    request.set_needlocation(false);
    wire::GetListingResponseProto response;
    std::set<size_t> sizes;
    auto latencies = pipeline_.Run({.method = "getListing",
                                    .count = count_,
                                    .per_second = load_.per_second / kConnections,
                                    .request = [&](size_t) -> const wire::Message& { return request; },
                                    .on_response =
                                        [&](size_t index, std::string_view bytes) {
                                          sizes.insert(bytes.size());
                                          if (index + 1 == count_) response.ParseFromString(std::string(bytes));
                                        }});
    if (latencies && (sizes.size() != 1 || response.dirlist().partiallisting_size() != kEntriesPerFolder)) {
      return Fail(Errc::kIo, "A listing was wrong");
    }
    return latencies;
  }

  Pipeline pipeline_;
  const CallLoad& load_;
  size_t count_;
  size_t number_;
};

}  // namespace

wire::CreateRequestProto CreateRequest(uint32_t replication) {
  wire::CreateRequestProto request;
  request.mutable_masked()->set_perm(0644);
  request.set_clientname(kClientName);
  request.set_createflag(wire::CREATE);
  request.set_createparent(true);
  request.set_replication(replication);
  request.set_blocksize(128 << 20);
  return request;
}

wire::CompleteRequestProto CompleteRequest() {
  wire::CompleteRequestProto request;
  request.set_clientname(kClientName);
  return request;
}

Result<> TimeCalls(const HostPort& namenode, const CallLoad& load) {
  std::vector<Share> shares;
  for (size_t number = 0; number < kConnections; ++number) {
    BOOST_OUTCOME_TRY(Pipeline pipeline, Pipeline::Connect(namenode));
    shares.emplace_back(std::move(pipeline), load, number);
  }
  const Instant start = SystemClock().Now();
  std::vector<std::future<Result<std::vector<float>>>> runs;
  for (Share& share : shares) runs.push_back(std::async(std::launch::async, &Share::Run, &share));
  std::vector<float> latencies;
  for (auto& run : runs) {
    BOOST_OUTCOME_TRY(const std::vector<float> part, run.get());
    latencies.insert(latencies.end(), part.begin(), part.end());
  }
  const std::chrono::duration<double> seconds = SystemClock().Now() - start;
  std::ranges::sort(latencies);
  fmt::print("{} {}\n", seconds.count(), latencies.at(latencies.size() * 99 / 100));
  return Ok();
}

Result<> Probe(const HostPort& namenode, std::chrono::milliseconds time) {
  constexpr double kPerSecond = 500;
  BOOST_OUTCOME_TRY(Pipeline pipeline, Pipeline::Connect(namenode));
  wire::GetFileInfoRequestProto request;
  request.set_src("/");
  BOOST_OUTCOME_TRY(
      const std::vector<float> latencies,
      pipeline.Run({.method = "getFileInfo",
                    .count = static_cast<size_t>(kPerSecond * std::chrono::duration<double>(time).count()),
                    .per_second = kPerSecond,
                    .request = [&](size_t) -> const wire::Message& { return request; }}));
  fmt::print("{}\n", std::ranges::max(latencies) / 1000);
  return Ok();
}

}  // namespace sengi::bench
