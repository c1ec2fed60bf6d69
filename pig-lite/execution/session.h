#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "pig-lite/data/environment.h"
#include "pig-lite/execution/report.h"
#include "pig-lite/parser/syntax.h"
#include "pig-lite/planner/catalog.h"
#include "pig-lite/planner/planner.h"

namespace sengi::pig {

// The aliases and waiting STOREs of one script or prompt. A copy is cheap and independent, so a script is checked by
// applying it to a copy that runs nothing. A statement that fails changes nothing.
//
// It reads these properties: default_parallel, sengi.pig.memory, sengi.pig.threads, sengi.pig.spill.dir,
// pig.optimizer.rules.disabled (names separated by commas, or "all"), opt.multiquery, stop.on.failure,
// output.compression.enabled and .codec, pig.store.schema.disambiguate and textinputformat.record.delimiter.
class Session {
 public:
  // Both must outlive it.
  Session(const Environment& environment, Catalog& catalog)
      : environment_(&environment), planner_(environment, catalog) {}

  // Plans the statement, and reads no data but stored schemas. A STORE waits for RunStores.
  Result<> Apply(const syntax::Operation& operation) { return planner_.Apply(operation); }
  Result<> Apply(const syntax::Define& define) { return planner_.Apply(define); }

  // Below, an alias that is empty or "@" means the last relation. The texts end in a line feed.
  [[nodiscard]] Result<std::string> Describe(const syntax::Name& alias) const { return planner_.Describe(alias); }
  // With an empty alias and STOREs waiting, it explains those.
  [[nodiscard]] Result<std::string> Explain(const syntax::Name& alias) const;
  [[nodiscard]] std::vector<std::string> Aliases() const { return planner_.Aliases(); }

  [[nodiscard]] bool HasWaitingStores() const { return !planner_.stores().empty(); }
  void DropWaitingStores() { planner_.TakeStores(); }

  // Runs the waiting STOREs together. An error means that nothing ran, as when an output exists (Pig's exit code 6).
  // What fails later is in the report.
  Result<RunReport> RunStores(const ProgressCallback& progress = {});

  // `print` gets whole lines, in order, from one thread at a time. The report has one output.
  Result<RunReport> Dump(const syntax::Name& alias, const std::function<Result<>(std::string_view)>& print,
                         const ProgressCallback& progress = {});

 private:
  const Environment* environment_;
  Planner planner_;
};

}  // namespace sengi::pig
