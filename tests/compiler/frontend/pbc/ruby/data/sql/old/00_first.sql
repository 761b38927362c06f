select '00_first'
