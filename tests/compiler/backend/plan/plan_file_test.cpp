#include "runtime/plan/codec/plan_file.h"

#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include "compiler/backend/plan/plan_writer.h"
#include "compiler/ir/program.h"
#include "runtime/plan/codec/envelope.h"
#include "runtime/plan/deadlines.h"
#include "runtime/plan/describe.h"
#include "runtime/plan/evaluate.h"
#include "runtime/plan/limits.h"

namespace pwc::backend {
namespace {

using testing::HasSubstr;

constexpr time::DateRange april{16526, 16555};

time::Zone berlin() {
  return time::Zone::find("Europe/Berlin").value_or(time::Zone());
}

plan::Plan settings() {
  return {.zone = berlin(),
          .dates = april,
          .lag = 7200,
          .mounts = {{"hdfs://nn", "data"}},
          .external_products = {"feed_*"},
          .awaited_products = {"export_*"},
          .programs = {{"curl", {"curl", "--ipv4"}}},
          .probes = {{"ftp", {"probe"}}},
          .time_limits = {{"sh_*", 60}},
          .deadlines = {{"sh_a_*", 3600}, {"c@*", 0}},
          .wait_limits = {{"*", 7200}},
          .pools = {{"warehouse", 2, {"sh_*", "c@*"}}}};
}

void add_batch(ir::Program& program) {
  ir::Algebra& algebra = program.algebra();
  ir::Texts& texts = program.texts();
  const ir::Number day = algebra.run_day();
  const plan::Span month = texts.span(algebra.month_start(day), day);

  const ir::Text command = "echo " + texts.joined(texts.date(algebra.item()), month, ",") +
                           texts.choice(algebra.weekday(day), {"Sun", texts.digits(day, 7, ' ')}) +
                           texts.digits(algebra.lookup({april.first, {5, 7, 11}}, day));
  const plan::TextId id = texts.store("sh_a_" + texts.date(day));
  const plan::HookProperty count{
      texts.intern("count"), plan::HookProperty::Form::Json, {{texts.store("3")}}};

  program.add_job(
      {.name = texts.intern("sh_a_{date}"),
       .id = id,
       .schedule = program.add_schedule(plan::Daily{time::DaySet(april), 3600, 60}),
       .needs = {{texts.store("raw_" + texts.date(algebra.item())), month}},
       .products = {{texts.store("a")}},
       .work = plan::Batch{.steps = {{id, texts.intern("sh"), {{texts.store(command)}}}},
                           .priority = -4,
                           .state = plan::Batch::State::Suspend,
                           .start_after = algebra.store(algebra.multiply(day, 86400)),
                           .exec_node = texts.store("node"),
                           .hooks = {{plan::Hook::Kind::Retrial, {count}}}},
       .file = texts.intern("a.pbc"),
       .line = 3},
      {});
}

void add_action(ir::Program& program) {
  ir::Algebra& algebra = program.algebra();
  ir::Texts& texts = program.texts();
  const time::Recurrence daily{april.first * 86400, 1, time::Recurrence::Unit::Day, berlin()};

  const ir::Number instance =
      algebra.instance_at(daily, algebra.instance_index(daily, algebra.run_time()));
  const plan::TextId uri = texts.store("/in/" + texts.digits(algebra.to_wall(berlin(), instance)));
  const plan::Invocation cat{.words = {texts.store("cat"), uri},
                             .files = {{plan::WorkFile::Kind::Content, texts.store("f"),
                                        texts.store(std::string("\0\xff", 2))}},
                             .capture = plan::Invocation::Capture::File};
  const plan::Activity activity{
      .type = texts.intern("shell"),
      .operations = {plan::FileOperation{plan::FileOperation::Kind::Move, uri, uri}, cat,
                     plan::Mail{uri, uri, uri, uri, uri, uri, uri},
                     plan::SubWorkflow{1, {{texts.intern("input"), uri}}}},
      .retry = {2, 60, true},
      .on_ok = 3,
      .on_error = 5};

  plan::Action action{
      .controls = {5, 2, 3, plan::Controls::Execution::LastOnly},
      .inputs = {{.name = texts.intern("in"), .uris = {{uri}}, .done_flag = texts.intern("_DONE")}},
      .app_path = texts.store("/app"),
      .config = {{texts.intern("input"), uri}}};
  const plan::Workflow outer{
      {{texts.intern("if"), plan::Decision{{{uri, 1}}, 6}},
       {texts.intern("fork"), plan::Fork{{2}}},
       {texts.intern("cat"), activity},
       {texts.intern("join"), plan::Join{4}},
       {texts.intern("end"), plan::End{}},
       {texts.intern("kill"), plan::Kill{uri}},
       {texts.intern("pig"), plan::Unrunnable{texts.intern("no pig"), texts.intern("pig")}}}};
  action.workflows = {outer, {{{texts.intern("end"), plan::End{}}}}};
  action.inputs[0].searches = {{.uri = uri,
                                .nearest = algebra.store(0),
                                .farthest = algebra.store(1),
                                .limit = algebra.store(2)}};
  action.logic = {{plan::Condition::Kind::Or, texts.intern("any"), {1}},
                  {plan::Condition::Kind::Inputs, texts.intern(""), {0}, 1, 10}};
  action.kick_off = 1000;
  action.slas = {{.step = "cat",
                  .nominal_time = algebra.store(algebra.run_time()),
                  .should_end = algebra.store(1800),
                  .max_duration = algebra.store(600),
                  .contacts = {"data@example.org"},
                  .mails_end = true,
                  .is_silent = algebra.store(algebra.less(algebra.run_number(), 2))}};
  program.set_alerts({{texts.store("notify"), texts.store("--all")},
                      {"oncall@example.org"},
                      texts.store("https://alerts.example.org/pwc")});

  const time::Cron cron{.minutes = 1,
                        .hours = 6,
                        .months = 0x1ffe,
                        .days_before_last = 0,
                        .weekdays = 0x7f,
                        .end = april.last * 86400};
  program.add_job({.name = texts.intern("cron"),
                   .id = uri,
                   .schedule = program.add_schedule(cron),
                   .work = action,
                   .file = texts.intern("c.xml")},
                  {});

  program.add_job({.name = texts.intern("c"),
                   .id = texts.store("c@" + texts.digits(algebra.run_number())),
                   .schedule = program.add_schedule(plan::Periodic{daily, april.last * 86400}),
                   .needs = {{uri}},
                   .work = action,
                   .file = texts.intern("c.xml")},
                  {});
}

std::string sample_file() {
  ir::Program program(settings());
  add_batch(program);
  add_action(program);
  return encode_plan(program.plan());
}

// All the strings of two days' runs.
std::vector<std::string> expand(const plan::Plan& plan) {
  std::vector<std::string> strings;

  for (const plan::Run& run : plan::runs_on(plan, {april.first + 3, april.first + 4})) {
    const plan::Job& job = plan.jobs[run.job];
    plan::List list = job.needs;
    list.push_back({job.id});
    if (const auto* batch = std::get_if<plan::Batch>(&job.work)) {
      for (const plan::Step& step : batch->steps) {
        list.insert(list.end(), step.commands.begin(), step.commands.end());
      }
    }

    for (const plan::Deadline& deadline : plan::deadlines_of(plan, run, "sh_a_1")) {
      strings.push_back(deadline.step + " " + std::to_string(deadline.seconds));
      strings.insert(strings.end(), deadline.contacts.begin(), deadline.contacts.end());
    }
    for (const plan::TextId word : plan.alerts.command) {
      list.push_back({word});
    }

    strings.push_back(plan::describe(plan.expressions, job.id));
    for (const std::string& string : plan::render(plan.expressions, list, run.moment)) {
      strings.push_back(string);
    }
  }
  return strings;
}

template <class Function>
std::string refusal(Function function) {
  try {
    function();
  } catch (const plan::PlanError& error) {
    return error.what();
  } catch (const el::EvaluationError& error) {
    return error.what();
  }
  return "";
}

std::string refusal_of(const std::string& file) {
  return refusal([&] { plan::decode_plan(file); });
}

// A plan of one job whose id is the text.
std::string encode_with_id(ir::Program& program, const ir::Text& id) {
  add_batch(program);
  const plan::TextId stored = program.texts().store(id);
  plan::Plan plan = program.plan();
  plan.jobs[plan::JobId{0}].id = stored;
  return encode_plan(plan);
}

TEST(PlanFile, GivesTheSameRunsAndBytesAfterARoundTrip) {
  ir::Program program(settings());
  add_batch(program);
  add_action(program);
  const plan::Plan read = plan::decode_plan(encode_plan(program.plan()));

  EXPECT_EQ(expand(read), expand(program.plan()));
  EXPECT_THAT(expand(read), testing::Contains("raw_2015-04-02"));
  EXPECT_EQ(encode_plan(read), encode_plan(program.plan()));

  EXPECT_EQ(read.zone.name(), "Europe/Berlin");
  EXPECT_EQ(read.lag, 7200);
  EXPECT_EQ(read.programs.at(0).words.at(1), "--ipv4");
  EXPECT_EQ(read.time_limits[0].seconds, 60);
  EXPECT_EQ(read.awaited_products.at(0), "export_*");
  EXPECT_EQ(plan::duration_for(read.wait_limits, "c@1"), 7200);
  EXPECT_TRUE(read.pools.at(0).size == 2 && read.pools.at(0).holds("c@1"));
  EXPECT_EQ(read.alerts.mail.at(0), "oncall@example.org");
  EXPECT_EQ(plan::render(read.expressions, read.alerts.webhook.value_or(plan::TextId()), {}),
            "https://alerts.example.org/pwc");
  EXPECT_THAT(expand(read), testing::IsSupersetOf({"cat 600", "data@example.org", "--all"}));

  const auto& batch = std::get<plan::Batch>(read.jobs[plan::JobId{0}].work);
  EXPECT_EQ(batch.priority, -4);
  EXPECT_TRUE(batch.exec_node && !batch.exec_host);
  EXPECT_EQ(std::get<plan::Action>(read.jobs[plan::JobId{1}].work).controls,
            (plan::Controls{5, 2, 3, plan::Controls::Execution::LastOnly}));
}

TEST(PlanFile, DoesNotDependOnWhatElseWasBuilt) {
  ir::Program program(settings());
  program.texts().store("unused" + program.texts().date(program.algebra().run_time()));
  program.texts().intern("c.xml");
  program.add_schedule(plan::Daily{time::DaySet({1, 2})});
  add_batch(program);
  add_action(program);

  EXPECT_EQ(encode_plan(program.plan()), sample_file());
}

TEST(PlanFile, RefusesEveryCut) {
  const std::string file = sample_file();

  EXPECT_THAT(refusal_of(""), HasSubstr("empty"));
  for (std::size_t size = 1; size < file.size(); ++size) {
    EXPECT_THAT(refusal_of(file.substr(0, size)), HasSubstr("truncated")) << size;
  }
  EXPECT_THAT(refusal_of(file + "\n"), HasSubstr("altered"));
}

TEST(PlanFile, RefusesEveryFlippedBit) {
  const std::string file = sample_file();

  for (std::size_t bit = 0; bit < file.size() * 8; ++bit) {
    std::string flipped = file;
    flipped[bit / 8] = static_cast<char>(flipped[bit / 8] ^ (1 << (bit % 8)));
    EXPECT_NE(refusal_of(flipped), "") << bit;
  }
}

TEST(PlanFile, RefusesOrEvaluatesAChangedBodyWithAGoodChecksum) {
  const std::string body = plan::unseal(sample_file());
  int refused = 0;

  for (std::size_t byte = 0; byte < body.size(); ++byte) {
    // A zero in the right place leaves a whole field out.
    for (const int value : {body[byte] ^ 0x01, body[byte] ^ 0xff, 0}) {
      std::string changed = body;
      changed[byte] = static_cast<char>(value);
      refused += refusal([&] { expand(plan::decode_plan(plan::seal(changed))); }).empty() ? 0 : 1;
    }
  }
  EXPECT_GT(refused, body.size() / 2);
}

TEST(PlanFile, NamesANewerFormatAndWhatIsNoPlan) {
  std::string file = sample_file();
  file[plan::plan_magic.size()] = plan::plan_format_version + 1;

  EXPECT_THAT(refusal_of(file), HasSubstr("newer"));
  EXPECT_THAT(refusal_of("sh { name 'a' }"), HasSubstr("not a plan"));
  EXPECT_THAT(refusal([] { plan::read_plan("/dev/zero"); }), HasSubstr("/dev/zero: not a plan"));
  EXPECT_THAT(refusal([] { plan::read_plan("/"); }), HasSubstr("directory"));
}

TEST(PlanFile, RefusesToWriteWhatItCouldNotRead) {
  ir::Program program(settings());
  ir::Number number = program.algebra().run_time();
  for (int doubling = 0; doubling < 40; ++doubling) {
    number = program.algebra().multiply(number, number);
  }

  EXPECT_THAT(refusal([&] { encode_with_id(program, program.texts().digits(number)); }),
              HasSubstr("too large"));
}

TEST(PlanFile, StopsAtSpansThatMultiply) {
  ir::Program program(settings());
  ir::Text text = "x";
  for (int level = 0; level < 4; ++level) {
    text = program.texts().joined(text, program.texts().span(1, 100'000), "");
  }
  const plan::Plan read = plan::decode_plan(encode_with_id(program, text));

  EXPECT_THAT(refusal([&] { expand(read); }), HasSubstr("too large"));
}

TEST(PlanFile, AFailedWriteLeavesThePreviousPlan) {
  const std::filesystem::path folder = testing::TempDir() + "plan" + std::to_string(::getpid());
  const std::filesystem::path path = folder / "a.plan";
  plan::Plan plan = plan::decode_plan(sample_file());
  EXPECT_THAT(refusal([&] { write_plan(plan, path); }), HasSubstr("No such file"));

  std::filesystem::create_directory(folder);
  write_plan(plan, path);
  plan.expressions.strings[plan::StringId{1}].assign(plan::max_evaluation_steps, 'x');

  EXPECT_NE(refusal([&] { write_plan(plan, path); }), "");
  EXPECT_TRUE(plan::is_plan_file(path));
  EXPECT_EQ(encode_plan(plan::read_plan(path)), sample_file());
  EXPECT_EQ(std::filesystem::remove_all(folder), 2);
}

}  // namespace
}  // namespace pwc::backend
