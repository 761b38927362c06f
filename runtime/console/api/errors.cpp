#include "runtime/console/api/errors.h"

#include "runtime/console/api/router.h"
#include "runtime/operations/error.h"
#include "runtime/plan/plan_error.h"
#include "runtime/scheduler/refusal.h"

namespace pwc::console::api {
namespace {

struct ErrorClass {
  int status;
  std::string_view code;
};

ErrorClass class_of(operations::Error::Kind kind) {
  using enum operations::Error::Kind;

  switch (kind) {
    case BadFilter:
      return {400, "bad_filter"};
    case BadTime:
    case BadSince:
      return {400, "bad_time"};
    case BadState:
      return {400, "bad_state"};
    case BadJobList:
      return {400, "bad_job_list"};
    case NothingToKeep:
      return {400, "nothing_to_keep"};
    case EmptySelection:
      return {400, "empty_selection"};
    case BadJobPattern:
      return {400, "bad_job_pattern"};
    case BadProduct:
      return {400, "bad_product"};
    case SeveralPlans:
      return {400, "several_plans"};

    case NoStore:
      return {503, "no_store"};
    case NoSuchRun:
      return {404, "no_such_run"};
    case NoSuchJob:
      return {404, "no_such_job"};
    case NoSuchProduct:
      return {404, "no_such_product"};
    case NoSuchProject:
      return {404, "no_such_project"};
    case NoRunsSelected:
      return {404, "no_runs_selected"};
    case DatesNotCompiled:
      return {404, "dates_not_compiled"};
    case NoChannel:
      return {404, "no_channel"};

    case RunIsRunning:
      return {409, "run_is_running"};
    case RunHasChanged:
      return {409, "run_has_changed"};
    case NotAsShown:
      return {409, "not_as_shown"};
    case RunIsOrphan:
      return {409, "run_is_orphan"};
    case NothingToResume:
      return {409, "nothing_to_resume"};
    case OutputsUnknown:
      return {409, "outputs_unknown"};
    case TooManyRuns:
      return {409, "too_many_runs"};

    case Interrupted:
    case SchedulerGaveUp:
      return {503, "interrupted"};
  }
  return {500, "internal_error"};
}

template <class Error>
bool is_error_of(const std::exception& error) {
  return dynamic_cast<const Error*>(&error) != nullptr;
}

ErrorClass class_of(const std::exception& error) {
  if (const auto* refused = dynamic_cast<const http::Error*>(&error)) {
    return {refused->status, refused->code};
  }
  if (const auto* known = dynamic_cast<const operations::Error*>(&error)) {
    return class_of(known->kind);
  }
  if (const auto* refusal = dynamic_cast<const scheduler::Refusal*>(&error)) {
    const bool is_too_many = refusal->kind == scheduler::Refusal::Kind::TooManyRuns;
    return {409, is_too_many ? "too_many_runs" : "cannot_register"};
  }

  if (is_error_of<store::StoreUnavailable>(error) || is_error_of<store::StoreLost>(error)) {
    return {503, "store_unavailable"};
  }
  if (is_error_of<store::StoreError>(error)) {
    return {503, "store_error"};
  }
  return {500, is_error_of<plan::PlanError>(error) ? "bad_plan" : "internal_error"};
}

}  // namespace

http::Response error_response(const std::exception& error, const Json& more) {
  const ErrorClass kind = class_of(error);
  Json details = Json::object_t{{"code", kind.code}, {"message", error.what()}};

  if (const auto* known = dynamic_cast<const operations::Error*>(&error)) {
    if (!known->run.empty()) {
      details["run"] = known->run;
    }
    if (!known->similar.empty()) {
      details["similar"] = known->similar;
    }
  }

  details.update(more);

  http::Response response = json_response(Json::object_t{{"error", std::move(details)}});
  response.status = kind.status;
  if (const auto* refused = dynamic_cast<const http::Error*>(&error)) {
    response.headers.insert(refused->headers.begin(), refused->headers.end());
  }
  return response;
}

}  // namespace pwc::console::api
