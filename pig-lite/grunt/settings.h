#pragma once

#include <filesystem>

#include "base/config.h"
#include "pig-lite/data/environment.h"
#include "pig-lite/grunt/options.h"

namespace sengi::pig {

struct Settings {
  Config properties;
  PartNaming part_naming = PartNaming::kMapReduce;
};

// $HADOOP_CONF_DIR, or else a folder of $PIG_CLASSPATH that holds core-site.xml, as older guides set it up.
std::filesystem::path HadoopConfigDirectory();

// From weakest to strongest: Hadoop's files, pig.properties, -P, $PIG_OPTS, the flags.
Result<Settings> LoadSettings(const Options& options);

}  // namespace sengi::pig
