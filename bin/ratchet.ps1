# Runs the `ratchet` script beside this file from PowerShell, which on Windows cannot start it.

$shell = 'sh'
if ($env:OS -eq 'Windows_NT') {
    # Git Bash is found as in ratchet/windows.py, because the bash on PATH may be WSL's.
    $shell = $env:CLAUDE_CODE_GIT_BASH_PATH
    if (-not ($shell -and (Test-Path -LiteralPath $shell -PathType Leaf))) {
        $shell = "$(git --exec-path)/../../../bin/bash.exe"
    }
}
if (-not (Get-Command $shell -ErrorAction Ignore)) {
    $advice = 'Install Git for Windows, or set CLAUDE_CODE_GIT_BASH_PATH to its bash.exe.'
    [Console]::Error.WriteLine("ratchet: Cannot find Git Bash. $advice")
    exit 1
}

# PowerShell reads `a,b` as a list. Each word ends with a NUL, so that an empty one is kept.
$words = -join @($args | Where-Object { $null -ne $_ } | ForEach-Object { ($_ -join ',') + "`0" })
$script = "$PSScriptRoot/ratchet".Replace('\', '/')
$OutputEncoding = New-Object Text.UTF8Encoding $false
$consoleEncoding = [Console]::OutputEncoding
try {
    [Console]::OutputEncoding = $OutputEncoding
    # On a command line, PowerShell 5.1 would drop quotes, and Git Bash would expand patterns and
    # turn /word into a path. So the arguments travel in a variable, which ratchet/launch.py reads.
    $env:RATCHET_ARGUMENTS = [Convert]::ToBase64String($OutputEncoding.GetBytes($words))
    if ($MyInvocation.ExpectingInput) {
        $input | & $shell $script
    } else {
        & $shell $script
    }
} finally {
    $env:RATCHET_ARGUMENTS = $null
    [Console]::OutputEncoding = $consoleEncoding
}
exit $LASTEXITCODE
