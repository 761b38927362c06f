#include "compiler/secrets/alerts.h"

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/secrets/addresses.h"
#include "compiler/secrets/commands.h"

namespace pwc::secrets {
namespace {

// The finds lie anywhere among the words. The result has one text for each word.
std::vector<ir::Text> leave_out_of(std::span<const project::WrittenText> words, Finds finds,
                                   const std::vector<std::string>& scope, Collector& collector) {
  std::vector<ir::Text> texts;
  number_namesakes(finds);

  for (const project::WrittenText& word : words) {
    Finds own;
    for (const Found& found : finds) {
      if (lies_in(found, word.text) && found.is_in_script) {
        collector.point_out(found, word.place);
      } else if (lies_in(found, word.text)) {
        own.push_back(found);
      }
    }

    texts.push_back(replace_finds(word.text, word.text, own, [&](const Found& found) {
      return collector.leave_out({scope, found.name, std::string(found.value), word.place});
    }));
  }
  return texts;
}

// A command holds a webhook too, as in `curl URL` or `--to=URL`. A word with blanks may be a script
// for a shell, which would read a value that is put into it as code.
Finds find_webhooks_in(const Names& names, std::string_view word) {
  const bool is_script = word.find_first_of(blank_bytes) != std::string_view::npos;
  Finds finds;

  for (std::string_view rest = word; !rest.empty();) {
    rest.remove_prefix(std::min({rest.find("http://"), rest.find("https://"), rest.size()}));
    const std::string_view url = rest.substr(0, rest.find_first_of(" \t\r\n\"'"));
    append(finds, find_in_webhook(names, url));
    rest.remove_prefix(url.size());
  }

  for (Found& found : finds) {
    found.is_in_script = is_script;
  }
  return finds;
}

// The finds are in the order of the words.
Finds find_in_alert_command(const Names& names, std::span<const project::WrittenText> command) {
  std::vector<std::string_view> words;
  for (const project::WrittenText& word : command) {
    words.emplace_back(word.text);
  }

  const Finds by_options = find_in_command(names, words);
  Finds finds;

  for (const std::string_view word : words) {
    Finds own = by_options;
    std::erase_if(own, [&](const Found& found) { return !lies_in(found, word); });

    append(own, find_webhooks_in(names, word));
    append(finds, in_order(std::move(own)));
  }
  return finds;
}

}  // namespace

// One worker may serve several projects, so the variables have the project's name if there is one.
plan::AlertSettings alerts_without_secrets(const project::Settings& settings, ir::Texts& texts,
                                           Collector& collector) {
  const project::AlertSettings& written = settings.alerts;
  plan::AlertSettings alerts;

  for (const project::WrittenText& address : written.mail) {
    alerts.mail.push_back(address.text);
  }

  for (const ir::Text& word :
       leave_out_of(written.command, find_in_alert_command(collector.names, written.command),
                    {settings.name, "alerts", "command"}, collector)) {
    alerts.command.push_back(texts.store(word));
  }

  if (written.webhook) {
    const Finds finds = find_in_webhook(collector.names, written.webhook->text);
    alerts.webhook = texts.store(
        leave_out_of({&*written.webhook, 1}, finds, {settings.name, "alerts"}, collector).front());
  }
  return alerts;
}

}  // namespace pwc::secrets
