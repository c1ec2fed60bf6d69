#pragma once

#include <memory>
#include <string>

#include "base/file.h"
#include "base/result.h"
#include "client/streams.h"

namespace sengi::client {

// `path` is for messages.
Result<std::unique_ptr<FileReader>> ReaderOfLocalFile(Descriptor file, const std::string& path);
std::unique_ptr<FileWriter> WriterOfLocalFile(Descriptor file, std::string path);

}  // namespace sengi::client
