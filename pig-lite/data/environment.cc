#include "pig-lite/data/environment.h"

namespace sengi::pig {

Result<client::Location> Environment::Resolve(std::string_view path) const {
  BOOST_OUTCOME_TRY(const client::Uri uri, client::Uri::Parse(path));
  if (!working_directory || !uri.scheme.empty() || uri.IsAbsolute()) return files.Resolve(uri);
  return client::Location{working_directory->file_system,
                          client::NormalizePath(client::JoinPath(working_directory->path, uri.path))};
}

}  // namespace sengi::pig
