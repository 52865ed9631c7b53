import { ChartColumn, Plug, Settings } from "lucide-react";
import { Link } from "wouter";
import { useMe } from "../api/queries";
import { SignOut } from "./sign-out";

export default function AccountMenu() {
  const me = useMe().data;
  return (
    <>
      {me?.user?.email && <p className="hint">{me.user.email}</p>}
      <Link to="/account" className="button">
        <Settings /> Manage account
      </Link>
      <Link to="/usage" className="button">
        <ChartColumn /> Usage
      </Link>
      {me?.is_operator && (
        <Link to="/providers" className="button">
          <Plug /> Providers
        </Link>
      )}
      <SignOut />
    </>
  );
}
