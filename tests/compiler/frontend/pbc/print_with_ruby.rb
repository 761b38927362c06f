#!/usr/bin/env ruby
# Prints what real Ruby 3.1 gives for a program that reads files. As in Patriot, the program is
# evaluated within an object, and `$home` is its folder and the current one.
#
#   TZ=UTC ./print_with_ruby.rb ruby/NAME.pbc > ruby/NAME.out

require_relative 'ruby_libraries'

$VERBOSE = nil
Encoding.default_external = 'UTF-8'

def evaluate(path) = Object.new.instance_eval(File.read(path), path)

$home = File.dirname(File.expand_path(ARGV[0]))
$LOAD_PATH << File.join($home, 'lib')
Dir.chdir($home)
evaluate(File.join($home, File.basename(ARGV[0])))
