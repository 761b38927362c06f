// The calls for S3 and Cloud Storage, against a model of a bucket and its client.

#include <algorithm>
#include <cstddef>
#include <map>
#include <random>
#include <set>
#include <string>
#include <vector>

#include <fmt/core.h>
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "runtime/process/clients.h"

namespace pwc::process {
namespace {

using Kind = scheduler::ProbeResult::Kind;
using Words = std::vector<std::string>;

std::string option_of(const Words& words, const std::string& name) {
  const auto found =
      std::ranges::find_if(words, [&](const std::string& word) { return word.starts_with(name); });
  return found == words.end() ? "" : found->substr(name.size());
}

struct ModelBucket {
  bool has(const std::string& key) const {
    return objects.contains(key) || !below(key + "/").empty();
  }

  // By key.
  std::map<std::string, Kind> look(const std::string& scheme, const std::set<std::string>& keys) {
    Uris uris;
    for (const std::string& key : keys) {
      uris.push_back(fmt::format("{}://b/{}", scheme, key));
    }

    Inquiry inquiry = inquire(plan::Plan(), uris);
    for (; !inquiry.queries.empty(); ++calls) {
      const Query query = inquiry.queries.back();
      inquiry.queries.pop_back();
      inquiry.add(query.read(answer(query.command.words)));
    }

    std::map<std::string, Kind> kinds;
    for (const Answer& each : inquiry.answers) {
      EXPECT_TRUE(kinds.emplace(key_of(each.uri), each.probe_result.kind).second) << each.uri;
    }
    EXPECT_EQ(kinds.size(), keys.size());
    return kinds;
  }

  std::set<std::string> objects;

  // S3 may list only under this.
  std::string open_prefix;

  std::size_t calls = 0;
  std::size_t listed = 0;

 private:
  Words below(const std::string& prefix) const {
    Words keys;
    for (auto key = objects.lower_bound(prefix); key != objects.end() && key->starts_with(prefix);
         ++key) {
      keys.push_back(*key);
    }
    return keys;
  }

  static ToolResult exit_with(int code, const std::string& output, const std::string& errors) {
    return {.has_started = true, .exit_code = code, .output = output, .errors = errors};
  }

  ToolResult answer(const Words& words) {
    const bool is_alone = words[2] == "ls";
    const std::string prefix = is_alone ? key_of(words[3]) : option_of(words, "--prefix=");

    if (words[0] == "gcloud") {
      return is_alone ? exit_with(has(prefix) ? 0 : 1, "", "matched no objects") : gs_list(words);
    }
    if (!prefix.starts_with(open_prefix)) {
      return exit_with(254, "", "An error occurred (AccessDenied) when calling ListObjectsV2");
    }
    return is_alone ? s3_ls(prefix) : s3_page(prefix, words);
  }

  ToolResult s3_ls(const std::string& prefix) const {
    const std::size_t start = prefix.rfind('/') + 1;

    std::set<std::string> lines;
    for (const std::string& key : below(prefix)) {
      const std::size_t slash = key.find('/', start);
      lines.insert(slash == std::string::npos
                       ? "2027-01-01 00:00:00          0 " + key.substr(start)
                       : "      PRE " + key.substr(start, slash + 1 - start));
    }

    std::string output;
    for (const std::string& line : lines) {
      output += line + "\n";
    }
    return exit_with(lines.empty() ? 1 : 0, output, "");
  }

  ToolResult s3_page(const std::string& prefix, const Words& words) {
    const std::string start = option_of(words, "--start-after=");
    const std::size_t limit = std::stoul(option_of(words, "--max-keys="));

    Words keys = below(prefix);
    std::erase_if(keys, [&](const std::string& key) { return key <= start; });

    nlohmann::json page{{"IsTruncated", keys.size() > limit}};
    for (std::size_t index = 0; index < std::min(keys.size(), limit); ++index, ++listed) {
      page["Contents"].push_back({{"Key", keys[index]}});
    }
    return exit_with(0, page.dump(), "");
  }

  ToolResult gs_list(const Words& words) {
    const std::size_t limit = std::stoul(option_of(words, "--limit="));

    nlohmann::json list = nlohmann::json::array();
    for (const std::string& word : words) {
      const std::string key = word.starts_with("gs:") ? key_of(word) : "";
      const bool is_folder = key.ends_with("/**");

      for (const std::string& name : below(is_folder ? key.substr(0, key.size() - 2) : key)) {
        if (list.size() < limit && (is_folder || name == key)) {
          list.push_back({{"name", name}});
        }
      }
    }

    listed += list.size();
    return exit_with(0, list.dump(), "");
  }
};

// Its parts sort on both sides of a slash, and are the starts of each other.
std::string random_key(std::mt19937& random) {
  const Words parts{"a", "a b", "a-", "a.b", "a0", "ab", "0", "!", "~", "é", "è", "日本"};

  std::string key = parts[random() % parts.size()];
  for (std::size_t depth = random() % 3; depth > 0; --depth) {
    key += "/" + parts[random() % parts.size()];
  }
  return key;
}

std::set<std::string> daily_flags(const std::string& feed, int count) {
  std::set<std::string> flags;
  for (int day = 0; day < count; ++day) {
    flags.insert(fmt::format("{}/{:04}/_SUCCESS", feed, day));
  }
  return flags;
}

void add_parts(ModelBucket& bucket, const std::string& folder, int count) {
  for (int part = 0; part < count; ++part) {
    bucket.objects.insert(fmt::format("{}/part-{:05}", folder, part));
  }
}

TEST(SharedListing, AnswersAsALookAtEachKeyWould) {
  for (unsigned seed = 0; seed < 30; ++seed) {
    std::mt19937 random(seed);
    ModelBucket bucket;
    std::set<std::string> keys;

    for (int index = 0; index < 30; ++index) {
      bucket.objects.insert(random_key(random));
      keys.insert(random_key(random));
    }
    add_parts(bucket, random_key(random), 950 + static_cast<int>(random() % 100));

    for (const auto& [key, kind] : bucket.look(seed % 3 == 0 ? "gs" : "s3", keys)) {
      EXPECT_EQ(kind, bucket.has(key) ? Kind::Present : Kind::Missing) << seed << " " << key;
    }
  }
}

TEST(SharedListing, ListsNothingOfALongHistory) {
  for (const auto& [scheme, calls] : {std::pair{"s3", 1}, {"gs", 5}}) {
    ModelBucket bucket;
    add_parts(bucket, "feed/-old", 5000);
    add_parts(bucket, "other", 5000);

    bucket.look(scheme, daily_flags("feed", 500));
    EXPECT_EQ(bucket.calls, calls);
    EXPECT_EQ(bucket.listed, 0);
  }
}

TEST(SharedListing, ReadsOnePageOfAHugeFolderBetweenItsKeys) {
  ModelBucket bucket;
  add_parts(bucket, "feed/0250", 20'000);

  bucket.look("s3", daily_flags("feed", 500));
  EXPECT_EQ(bucket.calls, 2);
  EXPECT_EQ(bucket.listed, 1000);
}

TEST(SharedListing, FindsWhatAPolicyLeavesOpen) {
  ModelBucket bucket{.objects = {"open/0007/_SUCCESS"}, .open_prefix = "open/"};
  std::set<std::string> keys = daily_flags("open", 100);
  keys.insert("closed/_SUCCESS");

  const std::map<std::string, Kind> kinds = bucket.look("s3", keys);
  EXPECT_EQ(kinds.at("closed/_SUCCESS"), Kind::Failed);
  EXPECT_EQ(kinds.at("open/0007/_SUCCESS"), Kind::Present);
  EXPECT_EQ(kinds.at("open/0099/_SUCCESS"), Kind::Missing);
  EXPECT_LT(bucket.calls, 20);
}

TEST(SharedListing, TakesNoAnswerFromOutputThatIsNoListing) {
  for (const char* scheme : {"s3", "gs"}) {
    Uris uris;
    for (const std::string& key : daily_flags("feed", 10)) {
      uris.push_back(fmt::format("{}://b/{}", scheme, key));
    }

    for (const char* output : {"", "{}", "null", "[1]", "Contents:"}) {
      const Inquiry inquiry = inquire(plan::Plan(), uris)
                                  .queries.at(0)
                                  .read({.has_started = true, .exit_code = 0, .output = output});
      EXPECT_TRUE(inquiry.answers.empty()) << scheme << " " << output;
      EXPECT_EQ(inquiry.queries.at(0).command.words.at(2), "ls");
    }
  }
}

}  // namespace
}  // namespace pwc::process
