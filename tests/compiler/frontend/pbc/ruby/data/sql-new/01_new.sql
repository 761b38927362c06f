select '01_new'
