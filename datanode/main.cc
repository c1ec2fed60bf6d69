#include <malloc.h>

#include <cstdlib>
#include <thread>

#include "datanode/data_node.h"
#include "server/daemon.h"
#include "web/web_server.h"

namespace sengi::datanode {
namespace {

constexpr std::chrono::milliseconds kLongestStop{500};
constexpr int kLargestPooledBytes = 2 << 20;

Result<> Run(server::Daemon& daemon) {
  // Left to adapt these, glibc would keep a whole segment's buffer in each thread that has ever scanned one.
  ::mallopt(M_MMAP_THRESHOLD, kLargestPooledBytes);
  ::mallopt(M_TRIM_THRESHOLD, kLargestPooledBytes);
  Disk disk;
  const NameNodeLink::Observer observer{.on_reported = [&daemon] { daemon.AnnounceReady(); },
                                        .on_refused = [&daemon](const Error& error) { daemon.Abort(error); }};
  std::unique_ptr<web::WebServer> web_server;
  const auto open_web_port = [&](const DataNode& node) -> Result<uint16_t> {
    BOOST_OUTCOME_TRY(const HostPort namenode, NameNodeAddress(daemon.config()));
    BOOST_OUTCOME_TRY(web_server,
                      web::WebServer::Start(daemon.loop(), daemon.config(),
                                            {.role = web::Role::kDataNode, .namenode = namenode, .status = [&node] {
                                               return node.Status();
                                             }}));
    return web_server->http_port();
  };
  BOOST_OUTCOME_TRY(const auto node,
                    DataNode::Start({daemon.config(), daemon.loop(), disk, SystemClock(), observer, open_web_port}));
  Result<> served = daemon.Serve();
  // Nothing needs an orderly end, so a thread that waits for a disk or another host may not hold the stop up.
  if (served) {
    std::thread([] {
      std::this_thread::sleep_for(kLongestStop);
      std::_Exit(0);
    }).detach();
  }
  return served;
}

}  // namespace
}  // namespace sengi::datanode

int main(int argc, char** argv) {
  return sengi::server::Daemon::Main({.name = "datanode", .description = "Stores the blocks of a Sengi cluster."}, argc,
                                     argv, sengi::datanode::Run);
}
