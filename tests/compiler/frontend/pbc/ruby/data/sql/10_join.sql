select '10_join'
