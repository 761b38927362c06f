require_relative 'paths'
$LOAD_PATH.unshift(File.dirname(__FILE__))
require 'units'

WAREHOUSE = 'warehouse/sales'
