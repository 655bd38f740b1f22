-- Drives the server as a user of Neovim would, and prints what the editor then shows as JSON.
local launcher, setup, file, encoding = unpack(arg)
dofile(setup)
vim.lsp.config("leadline", {
  cmd = { launcher, "lsp" },
  capabilities = { general = { positionEncodings = { encoding } } },
})
vim.cmd("filetype on")
vim.cmd.edit(vim.fn.fnameescape(file))

local function wait(what, ready)
  assert(vim.wait(60000, ready, 20), "timed out waiting for " .. what)
end

-- Columns here are bytes, into which Neovim has converted the server's positions.
local function hints()
  return vim.tbl_map(function(each)
    return { each.inlay_hint.position.line, each.inlay_hint.position.character, each.inlay_hint.label }
  end, vim.lsp.inlay_hint.get({ bufnr = 0 }))
end

local function diagnostics()
  return vim.tbl_map(function(each)
    local marked = vim.api.nvim_buf_get_text(0, each.lnum, each.col, each.end_lnum, each.end_col, {})[1]
    return { marked, each.code, vim.diagnostic.severity[each.severity] }
  end, vim.diagnostic.get(0))
end

wait("hints and diagnostics", function() return #hints() > 0 and #diagnostics() > 0 end)
local client = vim.lsp.get_clients({ name = "leadline" })[1]
local seen = { encoding = client.offset_encoding, hints = hints(), diagnostics = diagnostics() }

local function hover(pattern)
  vim.fn.search(pattern)
  local reply = client:request_sync("textDocument/hover", vim.lsp.util.make_position_params(0, encoding), 60000, 0)
  return reply.result and reply.result.contents.value or ""
end
seen.hover_beside, seen.hover = hover("model"), hover("gpt")

vim.cmd("silent %s/9000/1000/")
wait("the edit", function() return #diagnostics() == 0 and #hints() > 0 and hints()[1][3] ~= seen.hints[1][3] end)
seen.hints_after = hints()

client:stop()
wait("the server's exit", function() return #vim.lsp.get_clients() == 0 end)
io.stdout:write(vim.json.encode(seen))
