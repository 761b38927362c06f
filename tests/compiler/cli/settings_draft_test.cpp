#include "compiler/project/settings_draft.h"

#include <gmock/gmock.h>

#include "compiler/project/settings_file.h"
#include "compiler/source/overlay.h"

namespace pwc::project {
namespace {

using diagnostics::Safety;

Settings settings_in(const SettingsDraft& draft) {
  const auto overlay = std::make_shared<source::Overlay>(source::disk());
  overlay->add_buffer("/pwc-draft-test/pwc.toml", draft.text());

  source::Files files(overlay);
  diagnostics::Diagnostics faults;
  Settings settings{.root = "/pwc-draft-test"};
  read_settings(settings.root / "pwc.toml", {}, settings, files, faults);

  EXPECT_EQ(faults.size(), 0) << draft.text();
  return settings;
}

TEST(SettingsDraft, KeepsAnyNameAsText) {
  for (const std::string name : {"", "a.b", "a b", "\"'\\", "x\n[lint]\r", "\x01\x7F", "日本 #"}) {
    SettingsDraft draft;
    draft.add({"properties", name, name, Safety::Safe}, name + "\xE9");
    draft.add({"", "given_at_submission", std::vector{name}, Safety::Safe}, name);

    const Settings settings = settings_in(draft);
    EXPECT_THAT(settings.properties, testing::ElementsAre(testing::Pair(name, name)));
    EXPECT_THAT(settings.given_at_submission, testing::ElementsAre(name));
  }
}

TEST(SettingsDraft, PutsNoGuessAndNoMissingValueIntoEffect) {
  SettingsDraft draft;
  draft.add({"properties", "guess\n\xE9", std::string("a\nb = 1")}, "");
  draft.add({"properties", "missing", {}, Safety::Safe}, "");
  draft.add({"", "exclude", std::vector<std::string>{"old"}}, "");

  const Settings settings = settings_in(draft);
  EXPECT_THAT(settings.properties, testing::IsEmpty());
  EXPECT_THAT(settings.exclude, testing::IsEmpty());
}

}  // namespace
}  // namespace pwc::project
