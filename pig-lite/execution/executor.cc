#include "pig-lite/execution/executor.h"

#include <algorithm>
#include <deque>
#include <mutex>
#include <unordered_set>

#include "pig-lite/execution/batch_queue.h"
#include "pig-lite/execution/operator.h"

namespace sengi::pig {
namespace {

struct Step;

// Rows wait in its queue while the step that it leads to lacks a scalar or the build side of its join.
struct Edge {
  Step* from;
  Step* to;
  size_t input;
  std::unique_ptr<BatchQueue> queue{};
};

struct Step {
  enum class State : uint8_t { kWaiting, kStarted, kEnded };

  const Node* node = nullptr;
  OperatorPtr op;
  std::vector<Edge*> inputs;
  std::vector<Edge*> outputs;
  std::vector<Step*> scalars;
  uint64_t size_bytes = 0;  // A guess at its output.
  State state = State::kWaiting;
  bool is_ready = false;  // For all of its inputs.
  // It takes no more rows: it has failed or had enough, or so have all that read it.
  std::atomic<bool> is_closed{false};
  bool has_had_enough = false;
  std::optional<Error> error;
};

bool IsShuffle(NodeKind kind) { return kind >= NodeKind::kGroup && kind <= NodeKind::kSort; }

// Completes a step by first completing those that it reads. Their rows are pushed to all of their readers at once.
class Executor {
 public:
  Executor(Job& job, bool stops_on_failure) : job_(job), stops_on_failure_(stops_on_failure) {}

  void Run(std::span<const NodePtr> roots, std::vector<std::vector<std::string>> part_names) {
    outputs_.resize(part_names.size());
    const std::vector<NodePtr> nodes = InOrder(roots);
    for (const NodePtr& node : nodes) Connect(*node);
    for (const NodePtr& node : nodes) {
      Step& step = steps_.at(node.get());
      OperatorContext context{*node, job_,
                              [this, &step](const Batch& rows, Task& task) { return Emit(step, rows, task); }};
      const size_t root = std::ranges::find(roots, node) - roots.begin();
      step.op = node->store ? MakeStore(std::move(context), std::move(part_names[root]), outputs_[root])
                            : MakeOperator(step, std::move(context));
      Check(step, step.op->Open());
      for (Edge* edge : step.inputs) {
        if (!step.scalars.empty() || step.op->LeadingInput().value_or(edge->input) != edge->input) {
          edge->queue = std::make_unique<BatchQueue>(*edge->from->node, job_);
        }
      }
    }
    for (size_t i = 0; i < outputs_.size(); ++i) {
      if (!roots[i]->store->print) outputs_[i].location = roots[i]->store->folder.ToUri().ToString();
    }
    for (size_t i = 0; i < outputs_.size(); ++i) {
      Step& store = steps_.at(roots[i].get());
      Complete(store);
      outputs_[i].error = store.error;
    }
    job_.report.outputs.insert(job_.report.outputs.end(), outputs_.begin(), outputs_.end());
  }

 private:
  void Connect(const Node& node) {
    Step& step = steps_[&node];
    step.node = &node;
    if (node.scalar_id != nullptr) scalars_[node.scalar_id] = &step;
    for (const NodePtr& scalar : node.Scalars()) step.scalars.push_back(scalars_.at(scalar.get()));
    for (const NodePtr& input : node.inputs) {
      Edge& edge = edges_.emplace_back(Edge{&steps_.at(input.get()), &step, step.inputs.size()});
      step.inputs.push_back(&edge);
      edge.from->outputs.push_back(&edge);
    }
  }

  static OperatorPtr MakeOperator(Step& step, OperatorContext context) {
    for (const Edge* edge : step.inputs) step.size_bytes += std::min(edge->from->size_bytes, uint64_t{1} << 50);
    switch (step.node->kind) {
      case NodeKind::kLoad:
        return MakeLoad(std::move(context), step.size_bytes);
      case NodeKind::kStream:
        return MakeStream(std::move(context));
      case NodeKind::kGroup:
        return MakeGroup(std::move(context));
      case NodeKind::kAggregate:
        step.size_bytes /= 8;
        return MakeAggregate(std::move(context));
      case NodeKind::kJoin:
        return MakeJoin(std::move(context), step.inputs[1]->from->size_bytes <= step.inputs[0]->from->size_bytes ||
                                                step.size_bytes < kSmallJoinBytes);
      case NodeKind::kSort:
        return MakeSort(std::move(context));
      case NodeKind::kTopFilter:
        return MakeTopFilter(std::move(context));
      case NodeKind::kPartition:
        return MakePartition(std::move(context), *step.inputs[0]->from->op);
      default:
        if (step.node->kind == NodeKind::kFilter) step.size_bytes /= 2;
        if (step.node->kind == NodeKind::kLimit) step.size_bytes /= 64;
        return MakeRowOperator(std::move(context));
    }
  }

  Result<> Emit(Step& step, const Batch& rows, Task& task) {
    if (job_.environment.cancelled) FailAll({Errc::kCancelled, "The job was cancelled"});
    const uint32_t part = task.part;
    for (Edge* edge : step.outputs) {
      if (rows.size != 0) Deliver(*edge, rows, task);
      task.part = part;
    }
    return step.is_closed ? Error{Errc::kCancelled} : Ok();
  }

  void Deliver(const Edge& edge, const Batch& rows, Task& task) {
    Step& to = *edge.to;
    if (!to.is_closed) Check(to, edge.queue ? edge.queue->Add(rows, task) : to.op->Consume(edge.input, rows, task));
  }

  void Check(Step& step, const Result<>& outcome) {
    if (outcome) return;
    if (job_.environment.cancelled) return FailAll({Errc::kCancelled, "The job was cancelled"});
    if (outcome.error().code == Errc::kCancelled) {
      const std::lock_guard lock(mutex_);
      step.has_had_enough = true;
      return Close(step);
    }
    if (stops_on_failure_) return FailAll(outcome.error());
    const std::lock_guard lock(mutex_);
    FailFrom(step, outcome.error());
  }

  void FailAll(const Error& error) {
    const std::lock_guard lock(mutex_);
    for (auto& [node, step] : steps_) {
      if (step.state != Step::State::kEnded) FailFrom(step, error);
    }
  }

  static void FailFrom(Step& step, const Error& error) {
    if (step.error) return;
    step.error = error;
    for (const Edge* edge : step.outputs) {
      if (!edge->to->has_had_enough) FailFrom(*edge->to, error);
    }
    Close(step);
  }

  static void Close(Step& step) {
    if (step.is_closed.exchange(true)) return;
    for (const Edge* edge : step.inputs) {
      if (std::ranges::all_of(edge->from->outputs, [](const Edge* other) { return other->to->is_closed.load(); }))
        Close(*edge->from);
    }
  }

  // Lets the rows of an edge through, first those that have waited.
  void Open(Edge& edge) {
    const std::unique_ptr<BatchQueue> queue = std::move(edge.queue);
    if (!queue || edge.to->is_closed) return;
    const auto scan = ScanOfCount(queue->size(), [&](size_t index, const BatchSink& sink) -> Result<> {
      BOOST_OUTCOME_TRY(const Batch rows, queue->Take(index));
      return sink(rows);
    });
    Check(*edge.to, job_.workers.Run(*scan, [&](const Batch& rows, Task& task) {
      task.part = queue->PartOf(task.sequence());
      Deliver(edge, rows, task);
      return edge.to->is_closed ? Error{Errc::kCancelled} : Ok();
    }));
  }

  // Completes what a step needs before it can take rows from all of its inputs.
  void MakeReady(Step& step) {
    if (std::exchange(step.is_ready, true)) return;
    for (Step* scalar : step.scalars) {
      if (!step.is_closed) Complete(*scalar);
      if (scalar->error) Check(step, *scalar->error);
    }
    if (const std::optional<size_t> leading = step.op->LeadingInput()) {
      Open(*step.inputs[*leading]);
      Complete(*step.inputs[*leading]->from);
      if (!step.is_closed) Check(step, Guarded([&] { return step.op->EndLeadingInput(); }));
    }
    for (Edge* edge : step.inputs) Open(*edge);
  }

  static bool NeedsStartedStep(const Step& step, std::unordered_set<const Step*>& seen) {
    if (step.state != Step::State::kWaiting || !seen.insert(&step).second) return step.state == Step::State::kStarted;
    return std::ranges::any_of(step.scalars, [&](const Step* scalar) { return NeedsStartedStep(*scalar, seen); }) ||
           std::ranges::any_of(step.inputs, [&](const Edge* edge) { return NeedsStartedStep(*edge->from, seen); });
  }

  // Rows need not wait for what could just as well be computed first.
  void MakeReadersReady(const Step& source, std::unordered_set<const Step*>& visited) {
    for (const Edge* edge : source.outputs) {
      Step& reader = *edge->to;
      if (reader.is_closed || !visited.insert(&reader).second) continue;
      if (!reader.is_ready && edge->queue) {
        std::vector<Step*> needed = reader.scalars;
        if (const std::optional<size_t> leading = reader.op->LeadingInput())
          needed.push_back(reader.inputs[*leading]->from);
        std::unordered_set<const Step*> seen;
        if (std::ranges::none_of(needed, [&](const Step* step) { return NeedsStartedStep(*step, seen); }))
          MakeReady(reader);
      }
      MakeReadersReady(reader, visited);
    }
  }

  void Complete(Step& step) {
    if (step.state != Step::State::kWaiting) return;
    step.state = Step::State::kStarted;
    MakeReady(step);
    for (Edge* edge : step.inputs) Complete(*edge->from);
    const bool is_source = step.inputs.empty() || IsShuffle(step.node->kind);
    std::unordered_set<const Step*> visited;
    if (is_source) MakeReadersReady(step, visited);
    if (job_.environment.cancelled) Check(step, Error{Errc::kCancelled});
    if (!step.error && (!step.is_closed || step.outputs.empty())) {
      if (IsShuffle(step.node->kind) && ++shuffles_ > 1) job_.report.some_job_succeeded = true;
      Check(step, Guarded([&]() -> Result<> {
              BOOST_OUTCOME_TRY(const std::unique_ptr<Scan> scan, step.op->Finish());
              if (!scan) return Ok();
              return job_.workers.Run(*scan, [&](const Batch& rows, Task& task) { return Emit(step, rows, task); });
            }));
    }
    step.op.reset();
    step.state = Step::State::kEnded;
  }

  // Such a join holds its right input whatever the sizes, so that rows come in the order of the left.
  static constexpr uint64_t kSmallJoinBytes = 1 << 20;

  Job& job_;
  bool stops_on_failure_;
  std::vector<RunReport::Output> outputs_;
  std::deque<Edge> edges_;
  std::unordered_map<const Node*, Step> steps_;
  std::unordered_map<const Node*, Step*> scalars_;
  std::mutex mutex_;  // For closing and failing steps.
  size_t shuffles_ = 0;
};

}  // namespace

void Execute(std::span<const NodePtr> roots, std::vector<std::vector<std::string>> part_names, bool stops_on_failure,
             Job& job) {
  Executor(job, stops_on_failure).Run(roots, std::move(part_names));
}

}  // namespace sengi::pig
