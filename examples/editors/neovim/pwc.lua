-- Starts `pwc lsp` in Neovim 0.7 or later. Copy this file into ~/.config/nvim/plugin/.

local command = { "pwc", "lsp" }

-- Macros, data files and pwc.toml count too, so that their unsaved edits are seen.
local filetypes = { "pbc", "xml", "jproperties", "toml", "ruby", "eruby", "yaml", "json", "csv" }

local function nearest_folder_with(name, folder)
  if vim.fn.getftype(folder .. "/" .. name) ~= "" then
    return folder
  end

  local parent = vim.fn.fnamemodify(folder, ":h")
  return parent ~= folder and nearest_folder_with(name, parent) or nil
end

local function is_workflow_source(buffer)
  local filetype = vim.bo[buffer].filetype
  local text = table.concat(vim.api.nvim_buf_get_lines(buffer, 0, 200, false), "\n")

  return filetype == "pbc"
    or (filetype == "xml" and text:find("uri:oozie:", 1, true))
    or (filetype == "jproperties" and text:find("oozie%.%a+%.application%.path"))
end

-- The result is nil for a buffer that has nothing to do with pwc.
local function root_of(buffer)
  local name = vim.api.nvim_buf_get_name(buffer)
  if not vim.startswith(name, "/") then
    return nil
  end

  local folder = vim.fn.fnamemodify(name, ":h")
  local root = nearest_folder_with("pwc.toml", folder)
  if not root and is_workflow_source(buffer) then
    root = nearest_folder_with(".git", folder) or folder
  end
  return root
end

vim.api.nvim_create_autocmd({ "BufRead", "BufNewFile" }, {
  pattern = "*.pbc",
  command = "setlocal filetype=pbc syntax=ruby commentstring=#\\ %s",
})

if vim.fn.has("nvim-0.11") == 1 then
  vim.lsp.config("pwc", {
    cmd = command,
    filetypes = filetypes,
    root_dir = function(buffer, on_dir)
      local root = root_of(buffer)
      if root then
        on_dir(root)
      end
    end,
  })
  vim.lsp.enable("pwc")
  return
end

local clients_by_root = {}

vim.api.nvim_create_autocmd("FileType", {
  pattern = filetypes,
  callback = function()
    local buffer = vim.api.nvim_get_current_buf()
    local root = root_of(buffer)
    if not root then
      return
    end

    if not clients_by_root[root] or vim.lsp.client_is_stopped(clients_by_root[root]) then
      clients_by_root[root] = vim.lsp.start_client({ name = "pwc", cmd = command, root_dir = root })
    end
    if clients_by_root[root] then
      vim.lsp.buf_attach_client(buffer, clients_by_root[root])
      vim.bo[buffer].omnifunc = "v:lua.vim.lsp.omnifunc"
      vim.bo[buffer].tagfunc = "v:lua.vim.lsp.tagfunc"
    end
  end,
})
