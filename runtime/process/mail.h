// Mail is written here as `sendmail` takes it.

#pragma once

#include <string>
#include <vector>

#include "runtime/plan/plan.h"

namespace pwc::process {

struct Mail {
  struct Attachment {
    std::string name;
    std::string content;
  };

  std::vector<std::string> to;
  std::vector<std::string> cc;
  std::vector<std::string> bcc;

  std::string subject;

  // A mail that is sent again has the same id, if it has any. It is of letters and digits.
  std::string id;

  // The body is in UTF-8. It is plain text unless a type is given.
  std::string body;
  std::string content_type;

  std::vector<Attachment> attachments;

  // Mail may be sent only if it has an address, and none with a control character.
  bool is_addressed() const;
};

// The recipients are arguments, so no header can add one.
std::vector<std::string> sendmail_words(const plan::Plan& plan, const Mail& mail);

// The result is the input of that command. The sender is $PWC_MAIL_FROM, if that is set.
std::string compose(const Mail& mail);

}  // namespace pwc::process
