// Makes PBC files that use the date in many ways, from a grammar.

#pragma once

#include <map>
#include <random>
#include <string>
#include <string_view>
#include <vector>

namespace pwc::frontend::pbc {

class RandomProgram {
 public:
  explicit RandomProgram(unsigned seed) : random_(seed) {}

  std::string text() { return expand("«interval»«statement»\n«statement»\n«job»\n", 0); }

 private:
  static constexpr int deepest = 6;

  // The first form of each symbol ends the recursion.
  static const std::map<std::string_view, std::vector<std::string_view>>& grammar() {
    static const std::map<std::string_view, std::vector<std::string_view>> forms{
        {"interval",
         {"", "", "", "", "#interval 0 0,23 * * *\n", "#interval 30 2 * * 0,3\n",
          "#interval end_of_every_month\n", "#interval 0 0 1,28-31 * *\n"}},
        {"small", {"1", "2", "3", "7", "13", "30", "365"}},
        {"date",
         {"_date_", "$dt", "date_add(«date», «small»)", "date_sub(«date», «int» % 40)",
          "to_start_of_month(«date»)", "to_end_of_month(«date»)", "to_end_of_last_month(«date»)",
          "(month_sub(to_month(«date»), «small») + '-15')", "«day».to_s", "«time».strftime('%F')",
          "date_format(«date», '03:00:00', '%Y-%m-%d', hour: -9, month: 1)",
          "[«date», '2016-02-29'].max", "«dates».last", "(«condition» ? «date» : «date»)"}},
        {"day",
         {"Date.parse(_date_)", "to_date_obj(«date»)", "(«day» - «int» % 9)", "(«day» >> «small»)",
          "«day».prev_year", "«time».to_date", "Date.strptime(«date».delete('-'), '%Y%m%d')",
          "«day».then { |d| Date.new(d.year, d.mon, -1) }", "«day».then { |d| d - d.cwday + 1 }"}},
        {"time",
         {"@target_datetime", "(«time» - 3600 * «small»)", "(«time» + 86400)", "«time».getutc",
          "Time.parse(\"#{«date»} 12:15:00\")"}},
        {"int",
         {"days_of_week(_date_)", "«day».day", "«day».yday", "«day».cweek", "_hour_",
          "«date»[5, 2].to_i", "«date».delete('-').to_i", "(«day» - Date.new(2015, 6, 1)).to_i",
          "(«int» + «int»)", "(«int» % 1000 * «small»)", "(«int» / «small»)", "«dates».size",
          "«text».length", "(«int» % 100 / 7.0).round", "«time».hour", "«int».abs.digits.sum",
          "[«int», «int»].min"}},
        {"text",
         {"_month_",
          "«date»",
          "«date».gsub('-', '/')",
          "«date»[2..-1].delete('-')",
          "«date».split('-').reverse.join('.')",
          "«date».sub(/(\\d+)-(\\d+)-(\\d+)/, '\\3_\\2')",
          "«date».gsub(/-0/, '-')",
          "«date».gsub(/\\d+/) { |n| n.to_i + 1 }",
          "«date».tr('0-4', 'a-e')",
          "«day».strftime('%a %-d %b, %G-W%V')",
          "«time».strftime('%Y%m%dT%H%z')",
          "«int».to_s",
          "«int».to_s.rjust(3, '0')",
          "('%05d|%-12s|' % [«int», «text»])",
          "«text».upcase",
          "«text».center(14, '*')",
          "«text».reverse",
          "«text»[1, 4].to_s",
          "(«text» + «text»)",
          "%w[a b c][«int» % 3]",
          "«list».join(',')",
          "(«int» % 50 * 0.25).to_s",
          "({'2016-02-29' => 'leap', '2016-12-31' => 'eve'}.fetch(«date», 'plain'))",
          "(Date.new(«day».year, 2, 29).to_s rescue 'none')",
          "«date»[/-(\\d\\d)$/, 1]"}},
        {"condition",
         {"(days_of_week(_date_) == 1)", "(«date» >= '2016-03-01')", "(«date» == «date»)",
          "«day».leap?", "«day».saturday?", "«int».even?", "(«int» % 20 > «small»)",
          "«date».end_with?('-01')", "(«date» =~ /-(03|12)-/)", "«text».include?('29')",
          "%w[2016-01-01 2016-02-29].include?(«date»)", "(«day» < Date.new(2016, 7, 1))",
          "(«condition» && !«condition»)", "(«text» < «text»)"}},
        {"dates",
         {"days_of_month_until(_date_)", "days_of_month(to_month(«date»))",
          "days_of_month_until(«date»)", "(0..2).map { |n| date_sub(«date», n) }",
          "(0..days_of_week(«date»)).map { |n| date_sub(_date_, n) }",
          "((Date.parse(_date_) << 1)..Date.parse(_date_)).step(7).map(&:to_s)", "«dates».reverse",
          "(«dates» + [«date»])", "«dates».last(3)", "«dates».uniq",
          "«long».map(&:to_s).push(_date_)"}},
        {"long",
         {"(Date.new(2016, 11, 20)..Date.parse(_date_))",
          "«day».then { |d| Date.new(d.year, (d.mon - 1) / 3 * 3 + 1, 1)..d }",
          "«day».step(Date.new(2016, 10, 30), -«small»)", "«long».select { |d| «filter» }",
          "«long».to_a.drop(«small»)", "«long».to_a.last(30)", "«long».to_a.reverse",
          "«long».map { |d| d + 1 if «filter» }.compact",
          "«long».flat_map { |d| «filter» ? [d, d - 9] : d }"}},
        {"filter",
         {"d.monday?", "(d.cwday < 6)", "(d.day == «small»)", "(d < Date.new(2016, 12, 10))",
          "%w[2016-11-23 2016-12-23].include?(d.to_s)", "d.to_s.end_with?('1')",
          "(d.to_s =~ /[12]$/)", "(«filter» || !«filter»)", "(«filter» && «condition»)"}},
        {"list",
         {"['fixed']", "«dates»", "«dates».map { |d| \"p_#{d}\" }",
          "«dates».map { |d| d.delete('-') + «text» }",
          "«dates».flat_map { |d| %w[x y].map { |h| \"#{d}_#{h}\" } }",
          "«dates».select { |d| days_of_week(d) < 2 }",
          "«dates».map { |d| Date.parse(d).strftime('%a%e') }",
          "«dates».each_with_index.map { |d, i| \"#{i}:#{d}\" }",
          "(Date.new(2016, 11, 20)..Date.parse(_date_)).map { |d| \"since_#{d}\" }",
          "«long».map { |d| d.strftime('%Y-%m') }.uniq",
          "«long».map { |d| «filter» ? \"a_#{d}\" : \"b_#{d}\" }",
          "«long».each_with_object([]) { |d, all| all << d.to_s unless «filter» }",
          "[«text», «text»].sort", "«dates».map { |d| +d }.each { |d| d << '!' }"}},
        {"setting",
         {"produce [«text»]", "require «list»", "produce «list»", "skip if «condition»",
          "priority «int» % 3", "exec_date «date»", "start_after \"#{«int» % 3}:30\"",
          "exec_node «text»", "retrial 'count' => 2, 'interval' => «int».abs",
          "require ['late_#{date_sub(_date_, @back)}']",
          "«long».each { |d| require [\"each_#{d}\"] if «filter» }",
          "d = Date.new(2016, 9, 30); (produce [d.to_s] if «filter»; d += «small») while d < «day»",
          "«dates».first(2).each { |d| require [\"each_#{d}\"] }"}},
        {"job",
         {"sh { name 'a'; param 'back' => 1; «setting»; commands \"echo #{«text»}\" }",
          "sh { name «text»; param 'back' => «small»; «setting»; «setting»; commands «list» }",
          "composite_job { name 'c'; param 'back' => 2; «setting»\n"
          "  sh { name 's'; name_suffix «text»; commands «text» } }"}},
        {"statement",
         {"«job»", "if «condition»\n«job»\nelse\n«job»\nend", "(«int» % 3).times { «job» }",
          "case «int» % 4\nwhen 0 then «job»\nwhen 1..2 then «job»\nend",
          "job_group { «setting»; param 'back' => 3; «job» }"}},
    };
    return forms;
  }

  std::string expand(std::string_view form, int depth) {
    constexpr std::string_view open = "«";
    constexpr std::string_view close = "»";

    std::string text;
    for (std::size_t start = form.find(open); start != std::string_view::npos;
         start = form.find(open)) {
      const std::size_t end = form.find(close);
      const auto& forms = grammar().at(form.substr(start + open.size(), end - start - open.size()));

      text += form.substr(0, start);
      text += expand(forms[depth < deepest ? random_() % forms.size() : 0], depth + 1);
      form.remove_prefix(end + close.size());
    }
    return text += form;
  }

  std::mt19937 random_;
};

}  // namespace pwc::frontend::pbc
