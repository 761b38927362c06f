-- Edits the project of editing.py without saving, and prints what Neovim then shows.

local seen = {}

local function wait_until(what, is_so)
  assert(vim.wait(120000, is_so, 10), "waited in vain for " .. what)
end

local function clients(buffer)
  return vim.lsp.get_clients and vim.lsp.get_clients({ bufnr = buffer })
    or (buffer and vim.lsp.buf_get_clients(buffer) or vim.lsp.get_active_clients())
end

local function edit(name)
  vim.cmd("edit " .. name)
  wait_until("the server", function()
    local _, client = next(clients(0))
    return client and client.initialized
  end)
end

local function go_to(text)
  assert(vim.fn.search("\\V" .. text, "cw") > 0, "no " .. text)
end

local function text_of(name)
  return table.concat(vim.api.nvim_buf_get_lines(vim.fn.bufnr(name), 0, -1, false), "\n")
end

local function ask(method)
  local params = vim.lsp.util.make_position_params(0, "utf-16")
  local _, answer = next(vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, 120000))
  return answer.result
end

local function jump_to_definition()
  local from = vim.api.nvim_get_current_buf()
  vim.lsp.buf.definition()
  wait_until("the jump", function()
    return vim.api.nvim_get_current_buf() ~= from
  end)
  return vim.fn.expand("%:t") .. ": " .. vim.api.nvim_get_current_line()
end

local function session()
  edit("report.pbc")

  -- The face takes two units of UTF-16 and four bytes.
  vim.cmd([[%s/require \["sales_#{before}/param a: '😀'; require ["salez_#{_date_}/]])
  wait_until("the finding", function()
    return #vim.diagnostic.get(0) > 0
  end)
  local finding = vim.diagnostic.get(0)[1]
  local marked = vim.fn.getline(finding.lnum + 1):sub(finding.col + 1, finding.end_col)
  seen.finding = finding.code .. " at " .. marked

  vim.ui.select = function(items, _, choose)
    choose(items[1], 1)
  end
  go_to("salez_")
  vim.lsp.buf.code_action()
  wait_until("the fix", function()
    return #vim.diagnostic.get(0) == 0
  end)
  seen.fixed = text_of("report.pbc"):find([['😀'; require ["sales_#{_date_}"]], 1, true) ~= nil

  go_to("sales_")
  seen.producer = jump_to_definition()

  edit("sales.pbc")
  go_to("sales_")
  vim.lsp.buf.rename("revenue")
  wait_until("the new name", function()
    return text_of("sales.pbc"):find("revenue")
  end)
  seen.renamed = { vim.fn.getline(3), text_of("report.pbc"):find('"revenue_#{_date_}"') ~= nil }

  edit("count/workflow.xml")
  go_to("queue")
  seen.hover = vim.split(ask("hover").contents.value, "\n")[2]
  seen.setting = jump_to_definition()

  edit("count/workflow.xml")
  go_to("<argument>")
  vim.api.nvim_set_current_line("<argument>${queu ")
  vim.cmd("normal! $")
  seen.completions = vim.tbl_map(function(item)
    return item.label
  end, ask("completion").items)

  seen.servers = #vim.tbl_keys(clients())
end

local has_worked, failure = pcall(session)
io.stdout:write(vim.fn.json_encode(seen))
io.stderr:write(failure or "")
vim.cmd(has_worked and "qall!" or "cquit")
