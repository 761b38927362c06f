# Gives real Ruby the libraries that PBC has with no `require`. The output of a program is made with
#
#   TZ=UTC ruby -r ./ruby_libraries ruby/NAME.pbc > ruby/NAME.out

%w[base64 cgi csv date digest erb json ostruct pathname set shellwords time uri yaml zlib]
  .each { |name| require name }

# ActiveSupport replaces these, and pwc keeps Ruby's own.
kept = { Date => %i[inspect xmlschema], DateTime => %i[inspect to_time], Time => %i[to_time] }
  .flat_map { |type, names| names.map { |name| [type, name, type.instance_method(name)] } }

require 'active_support'
%w[hash/deep_merge object/blank range/conversions].each do |name|
  require "active_support/core_ext/#{name}"
end
require 'active_support/time'

kept.each { |type, name, method| type.define_method(name, method) }

# Version 7 has this name.
[Date, DateTime, Time, Range].each { |type| type.alias_method(:to_fs, :to_formatted_s) }
