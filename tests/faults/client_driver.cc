// Lets a Python test use the client library step by step, so that it can stage a fault between any two calls.
//
// A request is a line of words on standard input; "write" is followed by its bytes. The answer is a line "ok SIZE" or
// "<Java class> SIZE", and then that many bytes: the result or the error's message. The arguments are key=value
// settings.
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/locations.h"
#include "base/text.h"
#include "client/admin.h"
#include "client/context.h"

namespace sengi::client {
namespace {

using Words = std::vector<std::string_view>;
using Answer = Result<std::string>;

uint64_t NumberOf(std::string_view word) { return ParseInteger<uint64_t>(word).value(); }

Answer AnswerOf(const Result<>& result) { return result ? Answer("") : result.error(); }
Answer AnswerOf(const Result<bool>& result) { return result ? Answer(fmt::to_string(result.value())) : result.error(); }

class Driver {
 public:
  explicit Driver(std::shared_ptr<FileSystem> fs) : fs_(std::move(fs)) {}

  Answer Run(const Words& words) {
    const std::string_view verb = words.at(0);
    const std::string_view path = words.size() > 1 ? words[1] : "/";
    if (verb == "create") return Adopt(fs_->Create(path, {.overwrite = words.size() > 2}));
    if (verb == "append") return Adopt(fs_->Append(path));
    if (verb == "write") return Write(NumberOf(words.at(1)));
    if (verb == "flush") return AnswerOf(writer_->Flush());
    if (verb == "sync") return AnswerOf(writer_->Sync());
    if (verb == "close") return AnswerOf(writer_->Close());
    if (verb == "abort") return Adopt(std::unique_ptr<FileWriter>());
    if (verb == "read") return fs_->ReadFile(path);
    if (verb == "mkdir") return AnswerOf(fs_->Mkdirs(path));
    if (verb == "rename") return AnswerOf(fs_->Rename(path, words.at(2), {.overwrite = true}));
    if (verb == "delete") return AnswerOf(fs_->Delete(path, true));
    if (verb == "truncate") return AnswerOf(fs_->Truncate(path, NumberOf(words.at(2))));
    if (verb == "setrep") return AnswerOf(fs_->SetReplication(path, NumberOf(words.at(2))));
    if (verb == "recover") return AnswerOf(fs_->RecoverLease(path));
    if (verb == "closed") return AnswerOf(fs_->IsFileClosed(path));
    if (verb == "list") return List(path);
    if (verb == "blocks") return Blocks(path);
    if (verb == "totals") return Totals(path);
    if (verb == "corrupt") return CorruptFiles(path);
    return Fail(Errc::kNoSuchMethod, "Unknown verb {}", verb);
  }

 private:
  Answer Adopt(Result<std::unique_ptr<FileWriter>> writer) {
    if (!writer) return writer.error();
    writer_ = std::move(writer.value());
    return writer_ ? fmt::to_string(writer_->FileId()) : "";
  }

  Answer Write(size_t size) {
    std::string bytes(size, '\0');
    std::cin.read(bytes.data(), static_cast<std::streamsize>(size));
    return AnswerOf(writer_->Write(bytes));
  }

  // A line for each entry: its name and length.
  Answer List(std::string_view path) {
    BOOST_OUTCOME_TRY(const std::vector<FileStatus> entries, fs_->List(path));
    std::string text;
    for (const FileStatus& entry : entries) text += fmt::format("{} {}\n", entry.Name(), entry.length);
    return text;
  }

  // A line for each block: its name and the addresses of its good replicas.
  Answer Blocks(std::string_view path) {
    BOOST_OUTCOME_TRY(const std::vector<BlockLocation> blocks, fs_->BlockLocations(path, 0, UINT64_MAX));
    std::string text;
    for (const BlockLocation& block : blocks) {
      text += fmt::format(
          "{} {}\n", block.name,
          fmt::join(block.addresses.begin(), block.is_corrupt ? block.addresses.begin() : block.addresses.end(), " "));
    }
    return text;
  }

  Answer Totals(std::string_view path) {
    BOOST_OUTCOME_TRY(const ContentSummary summary, fs_->Summarize(path));
    return fmt::format("{} {}", summary.files, summary.length);
  }

  Answer CorruptFiles(std::string_view path) {
    BOOST_OUTCOME_TRY(Admin* const admin, fs_->Administer());
    BOOST_OUTCOME_TRY(const std::vector<std::string> files, admin->CorruptFiles(path));
    return fmt::to_string(fmt::join(files, "\n"));
  }

  std::shared_ptr<FileSystem> fs_;
  std::unique_ptr<FileWriter> writer_;
};

Result<> Serve(const Words& definitions) {
  BOOST_OUTCOME_TRY(Config config, Config::Load(ConfigDirectory()));
  for (const std::string_view definition : definitions) {
    BOOST_OUTCOME_TRY(config.AddDefinition(definition));
  }
  BOOST_OUTCOME_TRY(std::shared_ptr<FileSystem> fs, Context(config).DefaultFileSystem());
  Driver driver(std::move(fs));
  for (std::string line; std::getline(std::cin, line);) {
    const Answer answer = driver.Run(Split(line, ' '));
    const std::string_view body = answer ? answer.value() : answer.error().Message();
    std::cout << (answer ? "ok" : JavaClassOf(answer.error().code)) << ' ' << body.size() << '\n' << body << std::flush;
  }
  return Ok();
}

}  // namespace
}  // namespace sengi::client

int main(int count, char** arguments) {
  const sengi::Result<> served = sengi::client::Serve({arguments + 1, arguments + count});
  if (!served) std::cerr << served.error().Message() << '\n';
  return served ? 0 : 1;
}
