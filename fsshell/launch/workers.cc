#include "fsshell/launch/workers.h"

#include <algorithm>
#include <iterator>
#include <sstream>
#include <tuple>

#include "base/child_process.h"
#include "base/locations.h"
#include "base/text.h"
#include "fsshell/ordered_work.h"

namespace sengi::fsshell {
namespace {

constexpr size_t kHostsAtOnce = 32;

std::vector<std::string> WordsOf(std::string_view text) {
  std::istringstream stream{std::string(text)};
  return {std::istream_iterator<std::string>(stream), {}};
}

// ssh hands its command to a shell.
std::string QuoteForShell(std::string_view word) { return fmt::format("'{}'", fmt::join(Split(word, '\''), "'\\''")); }

struct RemoteRun {
  std::string output;
  int status = 0;
};

Result<RemoteRun> RunOverSsh(const std::string& host, const std::string& command, std::string_view input) {
  std::vector<std::string> words =
      WordsOf("ssh " + EnvironmentValue("HADOOP_SSH_OPTS").value_or("-o BatchMode=yes -o ConnectTimeout=10"));
  words.insert(words.end(), {host, command});
  BOOST_OUTCOME_TRY(Pipe out, Pipe::Create());
  const int both = out.writer.get();
  BOOST_OUTCOME_TRY(ChildProcess ssh,
                    ChildProcess::Start(words, {.pipe_input = true, .descriptors = {-1, both, both}}));
  out.writer = Descriptor();
  // If ssh has ended without reading, its status says why.
  std::ignore = WriteFully(ssh.input.get(), input);
  ssh.input = Descriptor();
  char buffer[16384];
  BOOST_OUTCOME_TRY(const size_t count, ReadFully(out.reader.get(), buffer));
  out.reader = Descriptor();
  return RemoteRun{std::string(buffer, count), ssh.Wait()};
}

}  // namespace

Result<Workers> Workers::Load() {
  const std::optional<std::string> named = EnvironmentValue("HADOOP_WORKERS");
  const std::filesystem::path path = named.value_or(ConfigDirectory() / "workers");
  const Result<std::string> text = ReadWholeFile(path);
  if (!text && (named || text.error().code != Errc::kNotFound)) return text.error();
  std::string_view lines = text ? std::string_view(text.value()) : "localhost";
  if (lines.starts_with("\xef\xbb\xbf")) lines.remove_prefix(3);
  Workers workers;
  for (const std::string_view line : Split(lines, '\n')) {
    for (const std::string& host : WordsOf(line.substr(0, line.find('#')))) {
      if (host.starts_with('-')) {
        return Fail(Errc::kInvalidArgument, "{}: '{}' is not a host", path.native(), Printable(host));
      }
      if (host == "localhost" || host == "127.0.0.1") {
        workers.includes_this_host = true;
      } else if (std::ranges::count(workers.other_hosts, host) == 0) {
        workers.other_hosts.push_back(host);
      }
    }
  }
  return workers;
}

Result<> RunOnHosts(Console& console, const std::vector<std::string>& hosts, const std::vector<std::string>& arguments,
                    std::string_view input) {
  std::string command = fmt::format("{} --config {}", QuoteForShell((InstallDirectory() / "bin/hdfs").native()),
                                    QuoteForShell(std::filesystem::absolute(ConfigDirectory()).native()));
  for (const std::string& argument : arguments) command += " " + QuoteForShell(argument);
  std::vector<RemoteRun> runs(hosts.size());
  std::vector<std::string> failed;
  OrderedWork work(kHostsAtOnce);
  for (size_t i = 0; i < hosts.size(); ++i) {
    const auto run = [&, i] {
      Result<RemoteRun> outcome = RunOverSsh(hosts[i], command, input);
      runs[i] = outcome ? std::move(outcome.value()) : RemoteRun{std::string(outcome.error().Message()), 1};
    };
    work.Submit(run, [&, i] {
      if (runs[i].status != 0) failed.push_back(hosts[i]);
      for (const std::string_view line : Split(runs[i].output, '\n')) {
        if (Trim(line).empty()) continue;
        const std::string shown = fmt::format("{}: {}", hosts[i], Trim(line));
        runs[i].status == 0 ? console.Line("{}", shown) : console.ErrorLine(shown);
      }
    });
  }
  work.FinishAll();
  return failed.empty() ? Ok() : Fail(Errc::kServiceFailed, "Failed on {}", fmt::join(failed, ", "));
}

}  // namespace sengi::fsshell
