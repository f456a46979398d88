import { Icon } from "../components/Icon.tsx";

/** The promise in the top bar, and behind it what a data-protection officer will ask. */
export function Privacy() {
  return (
    <>
      <button type="button" class="assurance" popovertarget="privacy">
        <Icon name="lock" />
        <span>Your files stay on this computer</span>
      </button>
      <div id="privacy" popover="auto" class="privacy" role="dialog" aria-label="Privacy">
        <h2>Nothing is uploaded</h2>
        <p>
          Ogive has no server, account, cookie or analytics. Before it accepts a file, the page
          tells the browser to refuse its network requests, and it cannot take that back.
        </p>
        <h2>Nothing is stored unless you ask</h2>
        <p>
          Settings, which can name files, columns and excluded samples, go when the tab closes. Data
          is kept in the browser only on request, and one button erases it.
        </p>
        <h2>What it cannot promise</h2>
        <p>
          The host sees that the page was loaded. Browser extensions can read any page. Files that
          you save may hold sample ids or data.
        </p>
        <h2>Check it</h2>
        <p>Disconnect from the network now: everything still works.</p>
        {!SINGLE_FILE && (
          <a class="button" href="ogive.html" download>
            <Icon name="drop" />
            Offline copy, as one file
          </a>
        )}
      </div>
    </>
  );
}
