select 'Z_last'
