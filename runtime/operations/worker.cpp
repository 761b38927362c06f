#include "runtime/operations/worker.h"

#include "runtime/operations/local_runtime.h"
#include "runtime/operations/plan_follower.h"

namespace pwc::operations {
namespace {

scheduler::Policy worker_policy(const Context& context, const WorkRequest& request) {
  scheduler::Policy policy =
      on_this_host({.timing = scheduler::Timing::StartTime, .poll = request.settings.poll}, context,
                   request.settings);

  policy.takes = [](const store::JobRecord& /*job*/) { return true; };
  policy.leaves_when_idle = request.until_idle;
  policy.nodes = request.nodes;
  if (policy.nodes.empty()) {
    policy.nodes.push_back({"default", request.settings.slots});
  }
  if (!request.host.empty()) {
    policy.host = request.host;
  }
  return policy;
}

store::RuntimeRecord record_of_worker(const scheduler::Policy& policy) {
  store::RuntimeRecord record{
      .kind = store::RuntimeRecord::Kind::Worker, .host = policy.host, .slots = 0};

  record.nodes = policy.nodes;
  for (const scheduler::WorkerNode& node : policy.nodes) {
    record.slots += static_cast<std::int64_t>(node.threads);
  }
  return record;
}

}  // namespace

RunResult work(const Context& context, const WorkRequest& request, Observer& observer) {
  const scheduler::Policy policy = worker_policy(context, request);
  process::EventLoop loop;
  SystemClock clock;
  const auto store = store::open(context.store);

  std::optional<PlanFollower> follower;
  if (request.follow) {
    follower.emplace(context, *request.follow, observer, clock.now());
  }

  LocalRuntime runtime({context, request.settings.time_limit, policy, loop, clock, *store, observer,
                        std::nullopt, record_of_worker(policy)},
                       {});
  observer.began_work(policy.host, policy.nodes);

  return runtime.drive([&](scheduler::Scheduler& /*scheduler*/) {
    return follower ? std::optional(follower->follow(clock.now())) : std::nullopt;
  });
}

void check_can_work(const Context& context, const WorkRequest& request) {
  store::open(context.store);
  if (request.follow) {
    plan::read_plan(request.follow->path);
  }
}

}  // namespace pwc::operations
