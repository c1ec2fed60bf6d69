#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "pig-lite/data/function.h"
#include "pig-lite/formats/loader.h"
#include "pig-lite/formats/storer.h"
#include "pig-lite/parser/syntax.h"

namespace sengi::pig {

// Gives the next rows, or nothing at the end. One thread at a time may call it, and it may be any thread.
using BatchSupplier = std::function<Result<std::optional<Batch>>()>;

// The command of a STREAM.
class StreamRunner {
 public:
  virtual ~StreamRunner() = default;

  // Starts the command on `input`. The scan gives its output, which the engine pads, cuts and casts as a loader's.
  // Destroying the scan ends the command.
  virtual Result<std::unique_ptr<Scan>> Start(BatchSupplier input) const = 0;
};

// Finds what a script names. The planner has already replaced a name from DEFINE by its meaning, and places errors that
// have no place. It binds COUNT, COUNT_STAR, SUM, AVG, MIN, MAX and their typed variants, such as IntSum, itself.
class Catalog {
 public:
  virtual ~Catalog() = default;

  // `*` and ranges are expanded into their fields. On a relation without a schema they cannot be: the argument is then
  // a tuple, with the name "*" and no inner schema, whose fields are meant.
  virtual Result<BoundFunction> BindFunction(const syntax::FunctionSpec& spec, std::span<const Argument> arguments) = 0;
  virtual Result<std::shared_ptr<Loader>> MakeLoader(const syntax::FunctionSpec& spec) = 0;
  virtual Result<std::shared_ptr<Storer>> MakeStorer(const syntax::FunctionSpec& spec) = 0;
  virtual Result<std::shared_ptr<StreamRunner>> MakeStream(const syntax::StreamCommand& command) = 0;
  // `text MATCHES pattern`, with two chararray arguments and a boolean result.
  virtual Result<BoundFunction> BindMatches(std::span<const Argument> arguments) = 0;
};

// The schema that an AS clause declares. A field without a type is a bytearray.
Field FieldOf(const syntax::Field& declared);
Schema SchemaOf(const syntax::Schema& declared);

}  // namespace sengi::pig
