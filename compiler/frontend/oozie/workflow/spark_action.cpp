// The `<spark>` action becomes a call of spark-submit.

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "compiler/frontend/oozie/el/symbolic.h"
#include "compiler/frontend/oozie/rules/rules.h"
#include "compiler/frontend/oozie/submission/properties_file.h"
#include "compiler/frontend/oozie/workflow/action_types.h"
#include "compiler/frontend/oozie/workflow/client_configuration.h"
#include "compiler/frontend/oozie/workflow/launcher_settings.h"
#include "compiler/ir/without_holes.h"

namespace pwc::frontend::oozie::workflow {
namespace {

// The action's author wrote these options. Those that pwc adds to are taken out, since spark-submit
// keeps only the last of an option, and prefers an option to its `--conf`.
class SparkOptions {
 public:
  explicit SparkOptions(const Action& action)
      : options_(split_spark_options(action.text("spark-opts"))) {
    const Words stray = take("");
    const source::Location location = (*action.step.work)["spark-opts"].text.location;

    if (!stray.empty() && !stray.front().is_constant()) {
      throw Obstacle{"`<spark-opts>` whose options are not known before the run", location};
    }
    if (!stray.empty()) {
      action
          .report(diagnostics::rules::not_honoured, location,
                  "the text before the first `--option` of `<spark-opts>` is ignored")
          .help("remove it, or put its `--option` before it");
    }
  }

  // The name is that of an option, or of a property that `--conf` sets.
  Words take(std::string_view name) {
    Words values;
    std::erase_if(options_, [&](const SparkOption& option) {
      const std::optional<ir::Text> value = value_for(name, option);
      if (value) {
        values.push_back(*value);
      }
      return value.has_value();
    });
    return values;
  }

  // The value is empty if the option is not given.
  ir::Text last(std::string_view name) const {
    ir::Text found;
    for (const SparkOption& option : options_) {
      found = value_for(name, option).value_or(found);
    }
    return found;
  }

  Words words() const {
    Words all;
    for (const SparkOption& option : options_) {
      all.emplace_back(option.name);
      if (option.value) {
        all.push_back(*option.value);
      }
    }
    return all;
  }

 private:
  static std::optional<ir::Text> value_for(std::string_view name, const SparkOption& option) {
    if (option.name == name) {
      return option.value;
    }

    const std::optional<Assignment> property =
        option.name == "--conf" && option.value ? assignment_in(*option.value) : std::nullopt;
    return property && property->name == name ? std::optional(property->value) : std::nullopt;
  }

  std::vector<SparkOption> options_;
};

// Spark gives each of these to the driver and the executors under its name, so a later one takes
// the place of an earlier one of that name.
class ShippedFiles {
 public:
  void add(const Words& lists) {
    for (const ir::Text& item : split_words(join_words(lists, ","), ",")) {
      const ir::Text path = el::trim(item);
      const ir::Text name = path_and_name(path).second;
      erase(name);
      files_.push_back({path, name});
    }
  }

  // For some options, Spark takes only the last list.
  void add_last(const Words& lists) { add(lists.empty() ? Words() : Words{lists.back()}); }

  void erase(const ir::Text& name) {
    std::erase_if(files_, [&](const File& file) { return file.name == name; });
  }

  Words take_jars() {
    Words jars;
    for (const File& file : std::exchange(files_, {})) {
      if (ir::without_holes(file.name).ends_with(".jar")) {
        jars.push_back(file.path);
      } else {
        files_.push_back(file);
      }
    }
    return jars;
  }

  ir::Text list() const {
    Words paths;
    std::ranges::transform(files_, std::back_inserter(paths), &File::path);
    return join_words(paths, ",");
  }

 private:
  struct File {
    ir::Text path;
    ir::Text name;
  };

  std::vector<File> files_;
};

// Oozie prefers a file that the action has anyway, by its name. spark-submit fetches a URI itself.
ir::Text stage_application(Action& action, const ir::Text& path) {
  ir::Text name = cut_last(path, '/').second;
  if (action.command.has_file(name)) {
    return name;
  }

  if (action.can_carry(path) || (is_relative_text(path) && name != path)) {
    return action.stage_file(path);
  }

  // spark-submit takes any other path without a scheme for a local one, as it did under Oozie.
  const ir::Text uri = action.deployed(path);
  const bool is_applications =
      ir::without_holes(path).starts_with('/') &&
      ir::without_holes(uri).starts_with(ir::without_holes(action.deployed("lib/")));
  return is_applications ? uri : path;
}

// On YARN, Oozie joins all that is given for a class path, and adds the container's jars to it.
void join_class_paths(SparkOptions& options, Words& words) {
  for (const std::string role : {"driver", "executor"}) {
    const std::string property = "spark." + role + ".extraClassPath";

    Words paths = options.take(property);
    const Words more = options.take("--" + role + "-class-path");
    paths.insert(paths.end(), more.begin(), more.end());

    if (!paths.empty()) {
      words.insert(words.end(),
                   {"--conf", ir::Text(property + "=") + join_words(paths, ":") + ":./*"});
    }
  }
}

// Oozie's hive-site.xml would hide the host's, so the top layer goes by options instead.
Words options_for(const Properties& properties) {
  Words words;
  for (const Property& property : properties) {
    const std::string prefix = property.name.starts_with("oozie.") ? "spark." : "spark.hadoop.";
    words.insert(words.end(), {"--conf", ir::Text(prefix + property.name + "=") + property.value});
  }
  return words;
}

class SparkLowering {
 public:
  explicit SparkLowering(Action& action)
      : action_(action),
        command_(action.command),
        options_(action),
        master_(action.text("master")),
        mode_(action.text("mode")) {
    // Spark 3 no longer takes these.
    if (master_ == ir::Text("yarn-cluster") || master_ == ir::Text("yarn-client")) {
      std::tie(master_, mode_) = cut(master_, '-');
    }
  }

  void run() {
    const ir::Text application = stage_all();
    const ClientConfiguration configuration = stage_configuration(action_);
    const bool has_site = stage_site_file(configuration.lower_files);
    take_lists();

    Words words = options_for(configuration.top_layer());
    if (is_on_yarn()) {
      join_class_paths(options_, words);
    }

    const Words own_properties = options_.take("--properties-file");
    check_replaced_lists("spark-defaults.conf");
    if (!own_properties.empty()) {
      check_replaced_lists(cut_last(own_properties.back(), '/').second);
    }

    const Words evaluated = options_.words();
    words.insert(words.end(), evaluated.begin(), evaluated.end());

    const bool has_properties =
        stage_properties(own_properties, take_secrets(words, {"--conf"}, action_.program));
    if (has_site || has_properties) {
      configure_client(action_, "spark", "hive-site.xml");
    }
    pass_java_options(action_, "SPARK_SUBMIT_OPTS");

    command_.add_client("spark-submit")
        .add_option("--master", master_)
        .add_option("--deploy-mode", mode_)
        .add_option("--name", action_.text("name"))
        .add_option("--class", action_.text("class"))
        .add_option("--properties-file", has_properties ? spark_properties : "")
        .add_all(words)
        .add_option("--files", files_.list())
        .add_option("--archives", archives_.list())
        .add_option("--jars", jars_.list())
        .add(application)
        .add_all(action_.texts("arg"));
  }

 private:
  bool is_on_yarn() const { return master_ == ir::Text("yarn"); }

  // The result is the application's own jar or script.
  ir::Text stage_all() {
    files_.add(action_.stage_files());
    files_.add(action_.stage_libraries());
    archives_.add(action_.stage_archives());

    // Any paths after the first are libraries.
    Words given = split_words(action_.text("jar"), ", \n");
    if (given.empty()) {
      throw Obstacle{"an empty `<jar>`", (*action_.step.work)["jar"].location};
    }
    for (ir::Text& path : given) {
      path = stage_application(action_, path);
    }

    // Spark sends the application and the keytab by itself, and refuses to send a keytab twice.
    ir::Text application = given.front();
    files_.erase(application);
    files_.erase(path_and_name(options_.last("--keytab")).second);

    // Only a run knows the names of the deployed libraries.
    const Words own_jars = files_.take_jars();
    jars_.add(action_.has_remote_libraries() ? Words{"*.jar"} : own_jars);
    jars_.add({given.begin() + 1, given.end()});
    if (action_.has_remote_libraries() && ir::without_holes(application).ends_with(".py")) {
      files_.add({"*.py"});
    }
    return application;
  }

  void take_lists() {
    for (auto [shipped, kind] : {std::pair(&files_, "files"), std::pair(&archives_, "archives"),
                                 std::pair(&jars_, "jars")}) {
      const std::string name = kind;
      shipped->add_last(options_.take("spark." + name));
      if (is_on_yarn()) {
        shipped->add_last(options_.take("spark.yarn.dist." + name));
      }

      // Oozie gathers all but the jars.
      const Words lists = options_.take("--" + name);
      if (shipped == &jars_) {
        shipped->add_last(lists);
      } else {
        shipped->add(lists);
      }
    }

    // A container has the jars among its files on its class path.
    if (is_on_yarn()) {
      jars_.add(files_.take_jars());
    }
  }

  // spark-submit prefers an option to the list of the same kind in a properties file.
  void check_replaced_lists(const ir::Text& file_name) const {
    const std::optional<std::filesystem::path> file = action_.carried_as(file_name);
    if (!file) {
      return;
    }

    const Context& context = action_.application.loader.context;
    const source::FileId id = context.files.load(*file);
    const PropertiesFile properties = parse_properties(context.files[id].text, id);
    action_.application.loader.budget.spend(cost::of_bytes(context.files[id].text.size()));

    for (const auto& [shipped, kind] :
         {std::pair(&files_, "files"), std::pair(&archives_, "archives"),
          std::pair(&jars_, "jars")}) {
      for (const PropertyLine& line : properties.lines) {
        const bool is_list = line.key == fmt::format("spark.{}", kind) ||
                             line.key == fmt::format("spark.yarn.dist.{}", kind);

        if (is_list && shipped->list() != ir::Text()) {
          action_
              .report(diagnostics::rules::not_honoured, line.key_location,
                      fmt::format("the action's own `--{}` takes the place of this list", kind))
              .help(fmt::format("move it into `<spark-opts>`, as `--conf {}=...`", line.key));
        }
      }
    }
  }

  // A driver on this host finds the site file in its configuration folder, and any other among
  // the files.
  bool stage_site_file(const Words& lower_files) {
    if (lower_files.empty() && !command_.has_file("hive-site.xml")) {
      return false;
    }
    write_site_file(action_, lower_files, {});

    if (!lower_files.empty()) {
      const std::string folder = site_folder + std::string("/");
      files_.add({folder + "hive-site.xml", folder + site_base});
      files_.add(lower_files);
    }
    return true;
  }

  // As in Oozie, a properties file adds to the defaults, which to spark-submit it would replace.
  bool stage_properties(const Words& own_files, const std::vector<Assignment>& secrets) {
    if (own_files.empty() && secrets.empty() && !command_.has_file("spark-defaults.conf")) {
      return false;
    }

    if (!own_files.empty()) {
      command_.set_variable("PWC_SPARK_PROPERTIES=" + own_files.back());
    }
    action_.write_file(spark_properties, as_properties(secrets, action_.program));
    return true;
  }

  Action& action_;
  Command& command_;
  SparkOptions options_;

  ir::Text master_;
  ir::Text mode_;

  ShippedFiles files_;
  ShippedFiles archives_;
  ShippedFiles jars_;
};

}  // namespace

void lower_spark(Action& action) {
  SparkLowering(action).run();
}

}  // namespace pwc::frontend::oozie::workflow
