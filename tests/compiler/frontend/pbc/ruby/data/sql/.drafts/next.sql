select 'next'
