"""Headless browsers for the tests of pages. Neither looks up a host or uses a proxy."""
import os
import shutil
import unittest

try:
    from selenium import webdriver
except ImportError:
    webdriver = None


def chromium(width, height):
    """It acts as a phone of that size."""
    driver = shutil.which("chromedriver")
    if not (webdriver and driver):
        raise unittest.SkipTest("needs python3-selenium and chromium-driver")
    options = webdriver.ChromeOptions()
    for flag in ("--headless", "--disable-gpu", "--disable-dev-shm-usage", "--no-proxy-server",
                 "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND",
                 *["--no-sandbox"] * (os.geteuid() == 0)):
        options.add_argument(flag)
    options.add_experimental_option(
        "mobileEmulation", {"deviceMetrics": {"width": width, "height": height}})
    return webdriver.Chrome(service=webdriver.chrome.service.Service(driver), options=options)


FIREFOX_PREFERENCES = {
    "network.dns.disabled": True, "network.proxy.type": 0,
    # Each process that it starts costs a good part of a second.
    "dom.ipc.processPrelaunch.enabled": False, "fission.autostart": False,
    "extensions.webextensions.remote": False, "network.process.enabled": False,
    "media.rdd-process.enabled": False, "browser.newtabpage.enabled": False,
    "browser.tabs.remote.separatePrivilegedContentProcess": False,
    # Nobody watches, so it need not paint often.
    "layout.frame_rate": 10, "ui.prefersReducedMotion": 1}


def firefox():
    """Debian has no geckodriver. It is FLIPFORGE_GECKODRIVER, or else on the PATH."""
    driver = shutil.which(os.environ.get("FLIPFORGE_GECKODRIVER") or "geckodriver")
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not (webdriver and driver and program):
        raise unittest.SkipTest("needs python3-selenium, firefox-esr and geckodriver")
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("-headless")
    for name, value in FIREFOX_PREFERENCES.items():
        options.set_preference(name, value)
    service = webdriver.firefox.service.Service(driver, log_path=os.devnull)
    return webdriver.Firefox(service=service, options=options)
