#!/usr/bin/env ruby
# Runs the programs that `random_calls GRAMMAR FIRST COUNT` prints, and compares their results with
# those of the plans. It needs Ruby 3.1 and ActiveSupport 6.1.

require_relative '../ruby_libraries'

# The `self` of a program, with those of Patriot's words that the grammar uses.
class JobFile
  def initialize(date) = @run_date = date
  def _date_ = @run_date.dup

  def sh = yield
  def name(_) = nil
  def commands(list) = list

  def to_date_obj(date) = Date.new(*date.split('-').map(&:to_i))
  def date_add(date, days) = (to_date_obj(date) + days).to_s
  def date_sub(date, days) = date_add(date, -days)
  def date_add_year(date, years) = to_date_obj(date).next_year(years).to_s
  def date_sub_year(date, years) = date_add_year(date, -years)
  def month_add(month, months) = to_date_obj("#{month}-01").next_month(months).strftime('%Y-%m')
  def month_sub(month, months) = month_add(month, -months)
  def to_month(date) = date[0, 7]
  alias date_to_month to_month

  def to_start_of_month(date) = "#{to_month(date)}-01"
  def to_end_of_month(date) = date_sub("#{month_add(to_month(date), 1)}-01", 1)
  def to_end_of_last_month(date) = date_sub(to_start_of_month(date), 1)
  def days_of_week(date) = to_date_obj(date).wday
  def days_of_month(month) = days_of_month_until(to_end_of_month(month))
  def days_of_month_until(date) = validate_and_parse_dates("#{to_start_of_month(date)},#{date}")
  def hours = ('00'..'23').to_a

  def validate_and_parse_dates(ends)
    Range.new(*ends.split(',').map { |date| to_date_obj(date) }).map(&:to_s)
  end

  def date_format(date, time, format, day:, hour:)
    (DateTime.parse("#{date} #{time}") + day + Rational(hour, 24)).strftime(format)
  end

  # `abort` would also print its message.
  def abort(message) = raise(SystemExit, message)

  def run_program(source) = instance_eval(source)
end

$VERBOSE = nil
Encoding.default_external = 'UTF-8'
counts = Hash.new(0)

$stdin.each_line do |line|
  program = JSON.parse(line)
  next unless program['results']

  ENV['TZ'] = program['zone']
  date, planned, expected = program['results']
    .map { |on, results| [on, results, JobFile.new(on).run_program(program['source'])] }
    .find { |_, ours, rubys| ours != rubys }

  counts[date ? :different : :same] += 1
  next unless date

  puts "FAIL program #{program['number']}: on #{date}"
  puts "  Ruby:    #{expected.to_json}", "  planned: #{planned.to_json}", program['source'], ''
end

puts "#{counts[:same]} programs give what Ruby does, and #{counts[:different]} do not"
exit counts[:different].zero? && counts[:same].positive?
