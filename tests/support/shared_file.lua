-- The path of a file in the shared folder, skipping the scenario where it is missing.
return function(t, name)
  local path = (os.getenv "RETAKE_SHARED_DIR" or "../shared") .. "/" .. name
  local _ <close> = io.open(path) or t:skip("no " .. path)
  return path
end
