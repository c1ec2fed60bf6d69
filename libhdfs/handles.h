#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "client/context.h"
#include "libhdfs/boundary.h"
#include "libhdfs/hdfs.h"

namespace sengi::libhdfs {

// Has a reader or a writer.
struct Stream {
  std::mutex mutex;  // For all but positioned reads.
  std::unique_ptr<client::FileReader> reader;
  std::unique_ptr<client::FileWriter> writer;
  std::atomic<uint64_t> bytes_read = 0;
};

Result<client::Location> Locate(hdfsFS fs, const char* path);
Result<client::Location> WorkingDirectoryOf(hdfsFS fs);

// Guard for a call on one path. `body` takes the file system and the absolute path.
template <class Value = int, class Body>
Value GuardAt(hdfsFS fs, const char* path, const Body& body,
              std::source_location where = std::source_location::current()) noexcept {
  return Guard<Value>(
      [&]() -> std::invoke_result_t<Body, client::FileSystem&, const std::string&> {
        BOOST_OUTCOME_TRY(const client::Location location, Locate(fs, path));
        return body(*location.file_system, location.path);
      },
      where);
}

}  // namespace sengi::libhdfs

struct hdfs_internal {
  hdfs_internal(sengi::Config config, std::string user) : context(std::move(config), std::move(user)) {}

  sengi::client::Context context;
  std::shared_ptr<sengi::client::FileSystem> file_system;

  std::mutex mutex;
  std::optional<sengi::client::Location> working_directory;  // If the program has set one.
  std::vector<std::weak_ptr<sengi::libhdfs::Stream>> written_streams;
};

struct hdfsFile_internal {
  std::shared_ptr<sengi::libhdfs::Stream> stream;
};
